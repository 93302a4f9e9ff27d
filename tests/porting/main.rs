//! Checks `docs/porting.md`, and compares Scramjet with real Thrust on the same inputs.
//!
//! ```text
//! CCCL_INCLUDE=FOLDER cargo test --test porting -- --include-ignored
//! ```

mod bench;
mod differential;
mod names;
mod ordered;
mod random;
mod ranges;
mod segmented;
mod streaming;
mod table;

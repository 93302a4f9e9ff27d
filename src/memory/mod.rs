//! Items in the memory of a policy: the vector that owns them, and the views that borrow them.

mod atomic;
mod atomic_view;
mod counted;
mod owner;
mod pinned_buffer;
mod scalar;
mod scratch;
mod slices;
mod span;
mod spare;
mod subviews;
mod vector;
mod vector_adaptors;
mod vector_growth;
mod vector_parts;
mod vector_transfers;
mod view;
mod view_mut;
mod view_reading;
mod with_scratch;

pub use atomic::Atomic;
pub use atomic_view::AtomicView;
pub use counted::Counted;
pub use pinned_buffer::PinnedBuffer;
pub use scalar::{Scalar, ScalarView};
pub use scratch::Scratch;
pub(crate) use span::Span;
pub use spare::Spare;
pub use subviews::Subviews;
pub use vector::Vector;
pub(crate) use vector::{download, host_room};
pub use view::View;
pub use view_mut::ViewMut;
pub use with_scratch::WithScratch;

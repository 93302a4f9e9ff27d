//! Items in the memory of a policy: the vector that owns them, and the views that borrow them.

mod atomic;
mod atomic_view;
mod owner;
mod pinned_buffer;
mod scratch;
mod slices;
mod span;
mod spare;
mod vector;
mod view;
mod view_mut;
mod with_scratch;

pub use atomic::Atomic;
pub use atomic_view::AtomicView;
pub use pinned_buffer::PinnedBuffer;
pub use scratch::Scratch;
pub(crate) use span::Span;
pub use spare::Spare;
pub use vector::Vector;
pub(crate) use vector::{download, host_room};
pub use view::View;
pub use view_mut::ViewMut;
pub use with_scratch::WithScratch;

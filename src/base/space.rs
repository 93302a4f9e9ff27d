//! The kinds of memory, as types.

use core::fmt::Debug;
use scramjet_kernels::Plain;
use scramjet_kernels::range::HostMemory;

/// A kind of memory: [`Host`], [`Device`] or [`Dynamic`]. Policies with the same space share their types of data.
///
/// This trait is sealed.
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Plain + Debug + 'static))]
pub trait Space: SpaceDetails + Plain + Debug + 'static {}

/// What the crate needs to know of a space.
pub(crate) trait SpaceDetails {
    /// A field for views. In host views it is the type that `kernels!()` refuses to send to a GPU.
    type Marker: Plain + Default;
    /// Whether this is [`Host`].
    const IS_HOST: bool;
}

/// Ordinary memory, for `Seq` and `Par`. Slices, arrays and `Vec`s are in it.
#[derive(Clone, Copy, Debug)]
pub enum Host {}

/// The memory of a GPU or of the simulator, for `Cuda` and `Sim`.
#[derive(Clone, Copy, Debug)]
pub enum Device {}

/// The memory of whichever policy `Auto` chose. Host slices are not in it, so what builds on a laptop runs on a GPU.
#[derive(Clone, Copy, Debug)]
pub enum Dynamic {}

impl Space for Host {}
impl SpaceDetails for Host {
    type Marker = HostMemory;
    const IS_HOST: bool = true;
}

impl Space for Device {}
impl SpaceDetails for Device {
    type Marker = ();
    const IS_HOST: bool = false;
}

impl Space for Dynamic {}
impl SpaceDetails for Dynamic {
    type Marker = ();
    const IS_HOST: bool = false;
}

//! What can cross ranks.

use bytemuck::Pod;
use scramjet::Plain;

/// An item that can cross ranks: a [`Pod`], or a tuple of such items. This trait is sealed.
///
/// The compiler infers `M`, which only tells the two cases apart. Generic code can ask for `T: Pod + Plain`. Ranks must
/// run the same build, on machines of one architecture.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot cross ranks, since it is not plain bytes",
    note = "derive `bytemuck::Pod` for a struct; send a `bool` as `u8`, and a `char` as `u32`"
)]
pub trait Item<M>: Wire<M> + Plain {}

/// The `M` of an [`Item`] that is a [`Pod`].
#[derive(Debug)]
pub enum Bytes {}

/// The workings of [`Item`]. Small messages are written field by field, since a tuple may have padding.
///
/// # Safety
/// Any bytes in its fields make a valid value.
pub(crate) unsafe trait Wire<M>: Sized {
    fn write(&self, bytes: &mut Vec<u8>);

    /// Takes a value from the front of `bytes`.
    fn read(bytes: &mut &[u8]) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Pod + Plain> Item<Bytes> for T {}

// SAFETY: `Pod` promises it.
unsafe impl<T: Pod> Wire<Bytes> for T {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(bytemuck::bytes_of(self));
    }

    fn read(bytes: &mut &[u8]) -> Self {
        bytemuck::pod_read_unaligned(bytes.split_off(..size_of::<T>()).expect("the ranks' items have one size"))
    }
}

macro_rules! tuples {
    () => {};
    ($First:ident $M:ident $(, $T:ident $N:ident)*) => {
        impl<$First: Item<$M>, $M $(, $T: Item<$N>, $N)*> Item<($M, $($N),*)> for ($First, $($T),*) {}

        // SAFETY: it holds for each field.
        unsafe impl<$First: Wire<$M>, $M $(, $T: Wire<$N>, $N)*> Wire<($M, $($N),*)> for ($First, $($T),*) {
            #[expect(non_snake_case, reason = "the fields are named after their types")]
            fn write(&self, bytes: &mut Vec<u8>) {
                let ($First, $($T),*) = self;
                $First.write(bytes);
                $($T.write(bytes);)*
            }

            fn read(bytes: &mut &[u8]) -> Self {
                ($First::read(bytes), $($T::read(bytes)),*)
            }
        }
        tuples!($($T $N),*);
    };
}
tuples!(A MA, B MB, C MC, D MD, E ME, F MF, G MG, H MH, I MI, J MJ, K MK, L ML);

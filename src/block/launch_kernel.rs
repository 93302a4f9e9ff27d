//! The `launch_kernel!` macro.

/// Launches a function that takes slices, pointers and values, as a `#[kernel]` of rust-cuda does.
///
/// It is [`launch`](crate::launch) of a closure that calls the function, and is `unsafe` for the reasons of both.
///
/// | argument | the function gets |
/// |---|---|
/// | `&items`, of a vector or a buffer | a slice, `&[T]` |
/// | `&mut items` | a pointer to the first item, `*mut T` |
/// | anything else, such as a number or a lazy range | that value |
///
/// ```
/// use scramjet::prelude::*;
/// use scramjet::{Grid, launch_kernel};
///
/// unsafe extern "C" fn scaled_sum(scale: u32, items: &[u32], out: *mut u32) {
///     unsafe { out.write(scale * items.iter().sum::<u32>()) }
/// }
///
/// let on = Sim::new();
/// let (items, mut sum) = (Vector::from_slice(&on, &[1, 2, 3])?, Vector::filled(&on, 1, 0)?);
/// // SAFETY: there is one thread, and the output has an item.
/// unsafe { launch_kernel!(&on, Grid::new(1, 1), scaled_sum(10, &items, &mut sum)) }?;
/// assert_eq!(sum.to_vec()?, [60]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[macro_export]
macro_rules! launch_kernel {
    ($on:expr, $grid:expr, $($kernel:ident)::+ ($($arguments:tt)*) $(,)?) => {
        match $on {
            on => $crate::launch_kernel!(@next on block $grid, [$($kernel)::+] [] $($arguments)*),
        }
    };
    // Each step binds one argument on the host, and adds to the list what the closure makes of it.
    (@next $on:ident $block:ident $grid:expr, $kernel:tt [$($done:expr,)*] &mut $items:expr $(, $($rest:tt)*)?) => {
        $crate::block::Global::new($on, &mut $items).and_then(|items| {
            $crate::launch_kernel!(@next $on $block $grid, $kernel [$($done,)* $block.as_mut_ptr(items),] $($($rest)*)?)
        })
    };
    (@next $on:ident $block:ident $grid:expr, $kernel:tt [$($done:expr,)*] &$items:expr $(, $($rest:tt)*)?) => {
        match $crate::IntoRange::into_range(&$items) {
            items => $crate::launch_kernel!(@next $on $block $grid, $kernel [$($done,)* &items[..],] $($($rest)*)?),
        }
    };
    (@next $on:ident $block:ident $grid:expr, $kernel:tt [$($done:expr,)*] $value:expr $(, $($rest:tt)*)?) => {
        match $value {
            value => $crate::launch_kernel!(@next $on $block $grid, $kernel [$($done,)* value,] $($($rest)*)?),
        }
    };
    (@next $on:ident $block:ident $grid:expr, [$($kernel:tt)*] [$($done:expr,)*]) => {
        $crate::launch($on, $grid, move |#[allow(unused_variables)] $block| $($kernel)*($($done),*))
    };
}

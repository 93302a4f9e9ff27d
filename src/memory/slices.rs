//! Slices, and the containers of one, are ranges in host memory.

use super::span::Span;
use super::{PinnedBuffer, View, ViewMut};
use crate::base::Place;
use crate::range::IntoRange;
use crate::{Host, Plain};

macro_rules! host_range {
    ($Items:ty $(, $N:ident)?) => {
        impl<'a, T: Plain $(, const $N: usize)?> IntoRange for &'a $Items {
            type Item = T;
            type Range = View<'a, T, Host>;

            fn into_range(self) -> Self::Range {
                // SAFETY: the items are borrowed for `'a`.
                unsafe { View::new(Span::new(self.as_ptr().cast_mut(), self.len(), Place::BORROWED)) }
            }
        }

        impl<'a, T: Plain $(, const $N: usize)?> IntoRange for &'a mut $Items {
            type Item = T;
            type Range = ViewMut<'a, T, Host>;

            fn into_range(self) -> Self::Range {
                let len = self.len();
                // SAFETY: the items are borrowed uniquely for `'a`.
                unsafe { ViewMut::new(Span::new(self.as_mut_ptr(), len, Place::BORROWED)) }
            }
        }
    };
}

host_range!([T]);
host_range!([T; N], N);
host_range!(Vec<T>);
host_range!(Box<[T]>);
host_range!(PinnedBuffer<T>);

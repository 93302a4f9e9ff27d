//! The vectors that the body of a loop changes, and how it has swapped them.

use crate::{Counted, Error, Plain, Result, Scalar, Space, Vector};
use core::any::{Any, TypeId};

/// What the body of [`repeat`](crate::repeat) changes: a [`Vector`], a [`Counted`], a [`Scalar`], or a tuple or an
/// array of them. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the state of `repeat`",
    note = "the state owns what the body changes: make it a tuple of `Vector`s, `Counted`s and `Scalar`s",
    note = "the host does not see most rounds, so keep a number in a `Scalar`, or use `round.number()`"
)]
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds())]
pub trait LoopState: Members {}

/// The workings of [`LoopState`].
pub(crate) trait Members {
    fn list<'a>(&'a mut self, members: &mut Vec<&'a mut dyn Member>);
}

pub(crate) trait Member: Any {
    fn identity(&self) -> Identity;
    /// The other has the same type.
    fn swap(&mut self, other: &mut dyn Member);
}

/// A member's type, and all that a launch takes from it: addresses and lengths.
type Identity = (TypeId, [usize; 3]);

macro_rules! member {
    ($($Kind:ident, |$own:ident| $numbers:expr;)*) => {$(
        impl<T: Plain + 'static, S: Space> LoopState for $Kind<T, S> {}

        impl<T: Plain + 'static, S: Space> Members for $Kind<T, S> {
            fn list<'a>(&'a mut self, members: &mut Vec<&'a mut dyn Member>) {
                members.push(self);
            }
        }

        impl<T: Plain + 'static, S: Space> Member for $Kind<T, S> {
            fn identity(&self) -> Identity {
                let $own = self;
                (TypeId::of::<Self>(), $numbers)
            }

            fn swap(&mut self, other: &mut dyn Member) {
                core::mem::swap(self, (other as &mut dyn Any).downcast_mut().expect("it has the same type"));
            }
        }
    )*};
}
member! {
    Vector, |vector| [vector.as_ptr().addr(), vector.capacity(), vector.len()];
    Counted, |items| [items.slots.as_ptr().addr(), items.capacity(), items.count.as_ptr().addr()];
    Scalar, |scalar| [scalar.0.as_ptr().addr(), 1, 1];
}

impl<T: LoopState, const N: usize> LoopState for [T; N] {}

impl<T: LoopState, const N: usize> Members for [T; N] {
    fn list<'a>(&'a mut self, members: &mut Vec<&'a mut dyn Member>) {
        self.iter_mut().for_each(|part| part.list(members));
    }
}

macro_rules! tuple {
    ($($T:ident $c:tt),+) => {
        impl<$($T: LoopState),+> LoopState for ($($T,)+) {}

        impl<$($T: LoopState),+> Members for ($($T,)+) {
            fn list<'a>(&'a mut self, members: &mut Vec<&'a mut dyn Member>) {
                $(self.$c.list(members);)+
            }
        }
    };
}
scramjet_kernels::for_each_tuple!(tuple);

fn members_of(state: &mut dyn Members) -> Vec<&mut dyn Member> {
    let mut members = Vec::new();
    state.list(&mut members);
    members
}

/// Which member lies where.
pub struct Shape(Vec<Identity>);

/// Swaps of members, by their positions.
#[derive(Clone)]
pub struct Exchange(Vec<[usize; 2]>);

impl Shape {
    pub fn of(state: &mut dyn Members) -> Self {
        Self(members_of(state).iter().map(|member| member.identity()).collect())
    }

    /// The swaps that turn a state of this shape into `state`.
    pub fn exchange_to(&self, state: &mut dyn Members) -> Result<Exchange> {
        let (mut so_far, mut swaps) = (self.0.clone(), Vec::new());
        for (position, wanted) in Self::of(state).0.into_iter().enumerate() {
            let ahead = so_far[position..].iter().position(|&member| member == wanted).ok_or_else(|| {
                Error::invalid_argument(format!(
                    "a round of `repeat` changed the memory or the length of vector {position} of the state: write \
                     into the vectors, and use a `Counted` where the length changes"
                ))
            })?;
            so_far.swap(position, position + ahead);
            swaps.extend((ahead > 0).then_some([position, position + ahead]));
        }
        Ok(Exchange(swaps))
    }
}

impl Exchange {
    pub fn is_none(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&self, state: &mut dyn Members) {
        let mut members = members_of(state);
        for &positions in &self.0 {
            let [first, second] = members.get_disjoint_mut(positions).expect("a swap is of two members");
            first.swap(*second);
        }
    }
}

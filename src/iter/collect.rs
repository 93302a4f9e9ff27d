//! From a chain to vectors.

use super::*;
use crate::checked::Pairs;
use crate::range::{Output, zip};

/// A result keeps unused capacity of up to this many bytes, or else up to three times its own size.
const SPARE_BYTES: usize = 1 << 20;

/// What [`Iter::collect_into`] fills: a [`Vector`] or a [`Counted`]. This trait is sealed.
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds())]
pub trait Collection<T: Plain, S: Space>: Refill<T, S> {}

/// The workings of [`Collection`].
pub(crate) trait Refill<T: Plain, S: Space> {
    #[track_caller]
    fn refill<C: Stage<Item = T>>(&mut self, on: &impl Policy<Space = S>, stage: C) -> Result<()>;
}

impl<T: Plain, S: Space> Collection<T, S> for Vector<T, S> {}

impl<T: Plain, S: Space> Refill<T, S> for Vector<T, S> {
    fn refill<C: Stage<Item = T>>(&mut self, on: &impl Policy<Space = S>, stage: C) -> Result<()> {
        let ready = stage.prepare(on)?;
        let most = ready.rows().try_len()?;
        if self.capacity() < most {
            *self = Vector::with_capacity(on, most)?;
        }
        self.clear();
        write(on, &ready, self.spare()).map(drop)
    }
}

impl<T: Plain, S: Space> Collection<T, S> for Counted<T, S> {}

impl<T: Plain, S: Space> Refill<T, S> for Counted<T, S> {
    fn refill<C: Stage<Item = T>>(&mut self, on: &impl Policy<Space = S>, stage: C) -> Result<()> {
        if const { C::IS_UNBOUNDED } {
            return stage.select_into(on, kept, self);
        }
        let ready = stage.without_wait(on)?;
        checked::select_counted(on, (ready.rows(), ready.count()), self)
    }
}

fn kept<T: Plain>(item: T) -> Flagged<T> {
    Flagged::new(true, item)
}

impl<P: Policy, S: Stage> Iter<'_, P, S> {
    /// The items in a new vector.
    ///
    /// It takes one pass, and so for a time needs room for every item that a filter could keep. Where that is too much,
    /// [`count`](Self::count) the items and [`copy_to`](Self::copy_to) a vector of that capacity.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let evens = Par.iter(0..5).filter(|x| x % 2 == 0).collect()?;
    /// assert_eq!(evens.to_vec()?, [0, 2, 4]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn collect(self) -> Result<Vector<S::Item, P::Space>> {
        trimmed(stored(self.on, &self.stage.prepare(self.on)?)?)
    }

    /// Replaces the items of a [`Vector`] or a [`Counted`].
    ///
    /// A `Vector` gets new memory if it lacks room for every item that could come. After an error it is empty, or as it
    /// was. A `Counted` keeps its capacity, and the host does not learn how many items it gets.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut next = Vector::from_slice(&Par, &[7])?;
    /// Par.iter(0..5).filter(|x| x > 2).collect_into(&mut next)?;
    /// assert_eq!(next.to_vec()?, [3, 4]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// For a `Counted`, [`OutputTooShort`](crate::Error::OutputTooShort) if the items do not fit. And
    /// [`LimitExceeded`](crate::Error::LimitExceeded) if a `flat_map` gives more than 2^26 items and 256 for each that
    /// it could take, or for each slot of the result if those are more.
    #[scramjet_macros::algorithm]
    pub fn collect_into(self, vector: &mut impl Collection<S::Item, P::Space>) -> Result<()> {
        vector.refill(self.on, self.stage)
    }

    /// Writes the items to the front of any output, and gives their number.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut out = [0; 3];
    /// assert_eq!(Par.iter(0..100).filter(|x| x % 50 == 7).copy_to(&mut out)?, 2);
    /// assert_eq!(out, [7, 57, 0]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`OutputTooShort`](crate::Error::OutputTooShort), with the length that is needed, if the items do not fit.
    #[scramjet_macros::algorithm]
    pub fn copy_to(self, out: impl Output<P::Space, Item = S::Item>) -> Result<usize> {
        write(self.on, &self.stage.prepare(self.on)?, out.into_range())
    }

    /// The items in a `Vec` on the host.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(3..6).to_vec()?, [3, 4, 5]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn to_vec(self) -> Result<Vec<S::Item>> {
        stored(self.on, &self.stage.prepare(self.on)?)?.to_vec()
    }

    /// The two parts of each item, in a vector each.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let (numbers, squares) = Par.iter(2..4).map(|x| (x, x * x)).unzip()?;
    /// assert_eq!((numbers.to_vec()?, squares.to_vec()?), (vec![2, 3], vec![4, 9]));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[expect(clippy::type_complexity, reason = "the docs should show the two vectors")]
    #[scramjet_macros::algorithm]
    pub fn unzip<A: Plain, B: Plain>(self) -> Result<(Vector<A, P::Space>, Vector<B, P::Space>)>
    where
        S: Stage<Item = (A, B)>,
    {
        let (firsts, seconds) = unzipped(self.on, &self.stage.prepare(self.on)?)?;
        Ok((trimmed(firsts)?, trimmed(seconds)?))
    }

    /// The items for which `pred` holds, and the others.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let (even, odd) = Par.iter(0..5).partition(|x| x % 2 == 0)?;
    /// assert_eq!((even.to_vec()?, odd.to_vec()?), (vec![0, 2, 4], vec![1, 3]));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[expect(clippy::type_complexity, reason = "the docs should show the two vectors")]
    #[scramjet_macros::algorithm]
    pub fn partition(
        self,
        pred: impl Fn(S::Item) -> bool + Plain,
    ) -> Result<(Vector<S::Item, P::Space>, Vector<S::Item, P::Space>)> {
        fn judged<T: Plain>(pred: impl Fn(T) -> bool + Plain) -> impl Fn(T) -> (bool, T) + Plain {
            move |item| (pred(item), item)
        }
        let (on, ready) = (self.on, self.stage.compacted(self.on)?);
        let len = ready.rows().try_len()?;
        let (mut yes, mut no) = (Vector::with_capacity(on, len)?, Vector::with_capacity(on, len)?);
        checked::partition(on, ready.items().map(judged(pred)), yes.spare(), no.spare())?;
        Ok((trimmed(yes)?, trimmed(no)?))
    }
}

/// Writes the items, and gives their number. They are there on return, even under a policy that does not wait.
#[track_caller]
fn write<R: Rows>(on: &impl Policy, ready: &R, out: impl Writable<Item = R::Item>) -> Result<usize> {
    let (on, len) = (&on.for_inner_jobs(), ready.rows().try_len()?);
    if const { R::KEEPS_ALL } {
        checked::for_each(on, Flow::new(ready.items(), out)).map(|()| len)
    } else {
        checked::select(on, Flow::new(ready.rows(), out))
    }
}

/// The items, in a vector that has room for every row.
#[track_caller]
pub(super) fn stored<P: Policy, R: Rows>(on: &P, ready: &R) -> Result<Vector<R::Item, P::Space>> {
    let mut items = Vector::with_capacity(on, ready.rows().try_len()?)?;
    write(on, ready, items.spare())?;
    Ok(items)
}

/// As [`stored`], with a vector for each part of a pair.
#[track_caller]
pub(super) fn unzipped<P: Policy, A: Plain, B: Plain>(
    on: &P,
    ready: &impl Rows<Item = (A, B)>,
) -> Result<Pairs<A, B, P::Space>> {
    let (mut firsts, mut seconds) = room_for(on, ready)?;
    write(on, ready, zip((firsts.spare(), seconds.spare())))?;
    Ok((firsts, seconds))
}

/// Two empty vectors, with room for each part of every row.
#[track_caller]
pub(super) fn room_for<P: Policy, A: Plain, B: Plain>(
    on: &P,
    ready: &impl Rows<Item = (A, B)>,
) -> Result<Pairs<A, B, P::Space>> {
    let len = ready.rows().try_len()?;
    Ok((Vector::with_capacity(on, len)?, Vector::with_capacity(on, len)?))
}

/// The same items, moved to a smaller vector if most of this one is unused.
pub(super) fn trimmed<T: Plain, S: Space>(items: Vector<T, S>) -> Result<Vector<T, S>> {
    let unused = items.capacity() - items.len();
    if unused / 3 > items.len() && unused * size_of::<T>() > SPARE_BYTES { items.try_clone() } else { Ok(items) }
}

//! From a chain to vectors.

use super::*;
use crate::checked::Pairs;
use crate::range::{Output, zip};

/// A result keeps unused capacity of up to this many bytes, or else up to three times its own size.
const SPARE_BYTES: usize = 1 << 20;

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
    pub fn collect(self) -> Result<Vector<S::Item, P::Space>> {
        trimmed(stored(self.on, &self.stage.prepare(self.on)?)?)
    }

    /// Replaces the items of a vector. It allocates only if the vector lacks room for every item that could come.
    ///
    /// After an error the vector is empty, or as it was.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut next = Vector::from_slice(&Par, &[7])?;
    /// Par.iter(0..5).filter(|x| x > 2).collect_into(&mut next)?;
    /// assert_eq!(next.to_vec()?, [3, 4]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn collect_into(self, vector: &mut Vector<S::Item, P::Space>) -> Result<()> {
        let ready = self.stage.prepare(self.on)?;
        let most = ready.rows().try_len()?;
        if vector.capacity() < most {
            *vector = Vector::with_capacity(self.on, most)?;
        }
        vector.clear();
        write(self.on, &ready, vector.spare()).map(drop)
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
fn write<R: Rows>(on: &impl Policy, ready: &R, out: impl Writable<Item = R::Item>) -> Result<usize> {
    let (on, len) = (&on.for_inner_jobs(), ready.rows().try_len()?);
    if const { R::KEEPS_ALL } {
        checked::for_each(on, Flow::new(ready.items(), out)).map(|()| len)
    } else {
        checked::select(on, Flow::new(ready.rows(), out))
    }
}

/// The items, in a vector that has room for every row.
pub(super) fn stored<P: Policy, R: Rows>(on: &P, ready: &R) -> Result<Vector<R::Item, P::Space>> {
    let mut items = Vector::with_capacity(on, ready.rows().try_len()?)?;
    write(on, ready, items.spare())?;
    Ok(items)
}

/// As [`stored`], with a vector for each part of a pair.
pub(super) fn unzipped<P: Policy, A: Plain, B: Plain>(
    on: &P,
    ready: &impl Rows<Item = (A, B)>,
) -> Result<Pairs<A, B, P::Space>> {
    let (mut firsts, mut seconds) = room_for(on, ready)?;
    write(on, ready, zip((firsts.spare(), seconds.spare())))?;
    Ok((firsts, seconds))
}

/// Two empty vectors, with room for each part of every row.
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

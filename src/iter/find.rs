//! Searches, which may end early.

use super::fold::count_of;
use super::*;
use crate::Error;
use crate::base::combinator::not;

impl<P: Policy, S: Stage> Iter<'_, P, S> {
    /// Whether `pred` holds for any item.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert!(Par.iter(0..9).any(|x| x * x == 49)?);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn any(self, pred: impl Fn(S::Item) -> bool + Plain) -> Result<bool> {
        Ok(first_row(self.on, &self.stage.prepare(self.on)?, pred)?.is_some())
    }

    /// Whether `pred` holds for every item.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert!(Par.iter(0..9).filter(|x| x % 4 == 0).all(|x| x % 2 == 0)?);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn all(self, pred: impl Fn(S::Item) -> bool + Plain) -> Result<bool> {
        Ok(!self.any(not(pred))?)
    }

    /// The first item for which `pred` holds. The steps before this one run again for that item.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(0..9).map(|x| x * x).find(|x| x > 20)?, Some(25));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`InvalidArgument`](Error::InvalidArgument) if a filter then drops it.
    #[scramjet_macros::algorithm]
    pub fn find(self, pred: impl Fn(S::Item) -> bool + Plain) -> Result<Option<S::Item>> {
        let ready = self.stage.prepare(self.on)?;
        let Some(row) = first_row(self.on, &ready, pred)? else { return Ok(None) };
        let item = checked::to_vec(self.on, ready.rows().skip(row).take(1))?[0].kept();
        item.map(Some)
            .ok_or_else(|| Error::invalid_argument("a filter kept the item that `find` found, and then dropped it"))
    }

    /// How many items come before the first for which `pred` holds. Filters before this step run again to count them.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(0..9).filter(|x| x % 2 == 1).position(|x| x > 4)?, Some(2));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn position(self, pred: impl Fn(S::Item) -> bool + Plain) -> Result<Option<usize>> {
        let ready = self.stage.prepare(self.on)?;
        let row = first_row(self.on, &ready, pred)?;
        row.map(|row| count_of(self.on, ready.rows().take(row), ready.keeps_all())).transpose()
    }
}

#[track_caller]
fn first_row<R: Rows>(on: &impl Policy, ready: &R, pred: impl Fn(R::Item) -> bool + Plain) -> Result<Option<usize>> {
    fn is_hit<T: Plain>(pred: impl Fn(T) -> bool + Plain) -> impl Fn(Flagged<T>) -> bool + Plain {
        move |row| row.kept().is_some_and(pred)
    }
    checked::find(on, ready.rows().map(is_hit(pred)))
}

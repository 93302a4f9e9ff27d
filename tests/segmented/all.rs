//! Offsets and outputs are checked before anything is written.

use crate::support::*;
use crate::{INIT, compose};
use scramjet::Error;
use scramjet::prelude::*;

under_every_policy!(bad_offsets);

fn bad_offsets(on: &Auto) {
    let items = [5u32, 4, 3, 2, 1];
    let (input, mut data) = (up(on, &items), up(on, &items));
    for (offsets, words) in [
        (&[0, 3, 2, 5][..], "index 2 is less"),
        (&[0, 3, 6], "index 2 is negative or too large"),
        (&[-1, 3], "index 0 is negative"),
        (&[6], "index 0 is negative or too large"),
    ] {
        let offsets = up(on, offsets);
        for outcome in [
            segmented_reduce(on, &input, &offsets, &mut data, INIT, compose),
            segmented_inclusive_scan(on, &input, &offsets, &mut data, compose),
            segmented_sort(on, &mut data, &offsets),
        ] {
            assert!(
                matches!(&outcome, Err(Error::InvalidArgument { reason, .. }) if reason.contains(words)),
                "{outcome:?}"
            );
        }
    }
    let (none, offsets) = (up(on, &[0; 0]), up(on, &[1, 2, 4]));
    segmented_reduce(on, &input, &none, &mut data, INIT, compose).unwrap();
    let short = segmented_reduce(on, &input, &offsets, data.slice_mut(..1), INIT, compose);
    assert!(matches!(short, Err(Error::OutputTooShort { needed: 2, len: 1, .. })));
    let short = segmented_inclusive_scan(on, &input, &offsets, data.slice_mut(..3), compose);
    assert!(matches!(short, Err(Error::OutputTooShort { needed: 4, len: 3, .. })));
    let mut grown = Vector::with_capacity(on, 5).unwrap();
    let gap = segmented_inclusive_scan(on, &input, &offsets, grown.spare(), compose);
    assert!(matches!(&gap, Err(Error::InvalidArgument { reason, .. }) if reason.contains("first offset")), "{gap:?}");
    assert!(grown.is_empty());
    assert_eq!(data.to_vec().unwrap(), items);
}

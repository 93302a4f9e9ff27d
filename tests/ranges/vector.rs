//! The methods of a vector, against those of a `Vec`.

use crate::support::*;
use proptest::collection::vec;
use scramjet::prelude::*;
use scramjet::{Error, WithScratch};

under_every_policy!(as_a_vec_does, refusals_change_nothing, capacities, items_of_no_size, adaptors_need_no_view);

fn as_a_vec_does(on: &Auto) {
    for_any(12, vec((0..9, 0..3000usize, 0..4u32), 1..20), |steps| {
        let (mut model, mut vector) = (Vec::new(), Vector::with_capacity(on, 0)?);
        for (step, n, value) in steps {
            let (items, len) = (numbers(value.into(), n, 4), model.len());
            match step {
                0 => _ = (model.extend(&items), vector.extend_from_slice(&items)?),
                1 => _ = (model.extend(&items), vector.extend(on, &up(on, &items))?),
                2 => _ = (model.resize(n, value), vector.resize(on, n, value)?),
                3 => _ = (model.retain(|&x| x != value), vector.retain(on, move |x| x != value)?),
                4 => _ = (model.dedup(), vector.dedup(on)?),
                5 => vector.reserve(n)?,
                6 => vector = vector.try_clone()?,
                7 if len > 0 => {
                    model[n % len] = value;
                    vector.set(n % len, value)?;
                }
                _ => {
                    let (start, items) = (len / 3, &items[..n.min(len - len / 3)]);
                    model[start..][..items.len()].copy_from_slice(items);
                    vector.copy_from_slice_at(start, items)?;
                }
            }
            same(&vector.to_vec()?, &model);
            let expected = [model.first(), model.get(n), model.last()].map(Option::<&u32>::copied);
            assert_eq!([vector.first()?, vector.get(n)?, vector.last()?], expected);
        }
        Ok(())
    });
}

fn refusals_change_nothing(on: &Auto) -> Outcome {
    let mut vector = Vector::with_capacity(on, 9)?;
    vector.extend_from_slice(&[1u32, 2, 3])?;
    assert_eq!((vector.get(3)?, vector.get(usize::MAX)?), (None, None));
    assert_eq!(vector.set(3, 0).unwrap_err().to_string(), "the index 3 is out of bounds: the vector has 3 items");
    assert!(matches!(vector.copy_from_slice_at(2, &[0, 0]), Err(Error::OutputTooShort { needed: 4, len: 3, .. })));
    assert!(matches!(vector.copy_from_slice_at(usize::MAX, &[0]), Err(Error::OutputTooShort { .. })));
    assert!(matches!(vector.extend(on, counting(0)), Err(Error::Unbounded { .. })));
    for huge in [1 << 55, usize::MAX] {
        assert!(matches!(vector.reserve(huge), Err(Error::OutOfMemory { .. })));
        assert!(matches!(vector.resize(on, huge, 0), Err(Error::OutOfMemory { .. })));
        assert!(matches!(vector.extend(on, constant(0).take(huge)), Err(Error::OutOfMemory { .. })));
    }
    let other = if kind(on) == Kind::Host { policy("sim") } else { policy("seq") };
    assert!(matches!(vector.resize(&other, 5, 0), Err(Error::WrongPlace { .. })));
    assert!(matches!(vector.dedup(&other), Err(Error::WrongPlace { .. })));
    assert_eq!((vector.to_vec()?, vector.capacity()), (vec![1, 2, 3], 9));
    Ok(())
}

fn capacities(on: &Auto) -> Outcome {
    let mut vector = up(on, &[1u32, 2, 3]);
    vector.reserve(2)?;
    let first = vector.as_ptr();
    vector.reserve(1)?;
    assert_eq!((vector.capacity(), vector.as_ptr()), (5, first));
    vector.extend_from_slice(&[4, 5, 6])?;
    assert_eq!(vector.capacity(), 10);

    let mut copy = vector.try_clone()?;
    copy.set(0, 9)?;
    assert_eq!((copy.capacity(), copy.first()?, vector.first()?), (6, Some(9), Some(1)));

    // This has room for the old items beside the new, but not beside twice as many.
    let tight = WithScratch::new(on, Scratch::new(on, 10_000)?)?;
    let mut vector = Vector::from_slice(&tight, &ids(0, 1000))?;
    vector.extend_from_slice(&[1000])?;
    assert_eq!((vector.to_vec()?, vector.capacity()), (ids(0, 1001), 1001));
    Ok(())
}

fn items_of_no_size(on: &Auto) -> Outcome {
    let mut vector = up(on, &[(); 2]);
    vector.extend_from_slice(&[(); 3])?;
    vector.set(4, ())?;
    vector.reserve(usize::MAX - 5)?;
    assert!(matches!(vector.reserve(usize::MAX), Err(Error::OutOfMemory { .. })));
    assert_eq!((vector.try_clone()?.len(), vector.get(4)?, vector.get(5)?), (5, Some(()), None));
    Ok(())
}

fn adaptors_need_no_view(on: &Auto) -> Outcome {
    let v = up(on, &[3u32, 0, 2, 1]);
    let columns = zip((v.map(half), v.enumerate(), v.rev(), v.permute(&v), v.skip(2).chain(v.step_by(2))));
    let expected = [(1, (0, 3), 1, 1, 2), (0, (1, 0), 2, 3, 1), (1, (2, 2), 0, 2, 3), (0, (3, 1), 3, 0, 2)];
    assert_eq!(to_vec(on, columns)?, expected);
    assert_eq!(to_vec(on, v.chain(v.take(1)))?, [3, 0, 2, 1, 3]);
    Ok(())
}

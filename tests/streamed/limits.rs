//! The cap: what is too small, and that a call keeps to it.

use crate::support::{Kind, is_odd, kind, under_every_policy, unless_small};
use crate::{capped, keys_of, least_cap};
use scramjet::prelude::*;
use scramjet::{Error, Result, Scratch, Streamed, WithScratch};

under_every_policy!(the_least_cap_is_exact, a_panic_is_reported_and_the_next_call_works);
under_every_policy!(only [seq, sim, cuda]: narrow_and_wide_items_fit_their_cap);
under_every_policy!(only [par, cuda]: long_portions_fit_their_cap_for_any_keys);

fn the_least_cap_is_exact(on: &Auto) {
    for len in [0, 1, 1024, 1025, 2500] {
        let keys = keys_of(3, len, 1);
        let sort = |streamed: &Streamed<Auto>| streamed.sort(&mut keys.clone());
        let needed = least_cap(on, sort);
        sort(&Streamed::new(on).with_cap(needed)).unwrap();
        let error = sort(&Streamed::new(on).with_cap(needed - 1)).unwrap_err();
        let said = format!("the cap on memory is {} bytes, but this call needs at least {needed}", needed - 1);
        assert_eq!(error.to_string(), said);
    }
}

fn a_panic_is_reported_and_the_next_call_works(on: &Auto) -> Result<()> {
    let mut keys = vec![1u32; 3000];
    let quotients = |keys: &[u32]| capped(on, 0, |it| it.iter(keys).map(|key| 8 / key).to_vec());
    keys[2500] = 0;
    match kind(on) {
        Kind::Host => assert!(crate::support::panic_message(|| quotients(&keys)).contains("divide by zero")),
        _ => assert!(matches!(quotients(&keys), Err(Error::Panicked { .. }))),
    }
    assert_eq!(quotients(&keys[..2500])?, [8; 2500]);
    Ok(())
}

/// All of a call's memory is one piece, so one that needed more than it has planned for would fail.
fn long_portions_fit_their_cap_for_any_keys(on: &Auto) -> Result<()> {
    let (len, cap) = if kind(on) == Kind::Gpu {
        unless_small((40 << 20, 400 << 20), (1 << 16, 43 << 20))
    } else {
        (1 << 17, 43 << 20)
    };
    let streamed = Streamed::new(on).with_cap(cap);
    for shape in [0, 2, 3] {
        let mut keys = keys_of(shape, len, 1);
        let (distinct, counts) = streamed.iter(&keys).counts()?;
        let odd = streamed.iter(&keys).filter(is_odd).count()?;
        streamed.sort(&mut keys)?;
        assert!(is_sorted(&Par, &keys)? && count_if(&Par, &keys, is_odd)? == odd);
        assert!(keys.chunk_by(u32::eq).map(|run| (run[0], run.len())).eq(distinct.into_iter().zip(counts)));
    }
    Ok(())
}

#[test]
fn a_call_takes_no_more_than_its_cap() -> Result<()> {
    // This policy has only so much, beside what it loses to alignment.
    let cap = 1_300_000;
    let on = WithScratch::new(&Seq, Scratch::new(&Seq, cap + 512)?)?;
    let mut keys = keys_of(3, 400_000, 1);
    Streamed::new(&on).with_cap(cap).sort(&mut keys)?;
    assert!(keys.is_sorted());
    assert!(matches!(Streamed::new(&on).with_cap(cap + 1000).sort(&mut keys), Err(Error::ScratchTooSmall { .. })));
    Ok(())
}

#[test]
fn the_vectors_of_a_queue_are_not_host_data() -> Result<()> {
    let items = Vector::from_slice(&Seq.queued()?, &[1, 2])?;
    assert!(matches!(Streamed::new(&Seq).iter(&items).sum(), Err(Error::WrongPlace { .. })));
    Ok(())
}

fn narrow_and_wide_items_fit_their_cap(on: &Auto) -> Result<()> {
    let keys = keys_of(3, if kind(on) == Kind::Sim { 3000 } else { unless_small(150_000, 3000) }, 1);
    let mut bytes = Vec::from_iter(keys.iter().map(|&key| key as u8));
    let mut wide = Vec::from_iter(bytes.iter().map(|&byte| [u64::from(byte); 40]));
    capped(on, 50 * keys.len(), |it| it.sort_by_key(&mut bytes.clone(), &mut wide))?;
    capped(on, keys.len(), |it| it.sort(&mut bytes))?;
    assert!(bytes.is_sorted() && wide.iter().zip(bytes).all(|(row, byte)| *row == [u64::from(byte); 40]));
    Ok(())
}

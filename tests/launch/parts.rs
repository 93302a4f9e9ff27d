//! Indices, warps, folds, sorts, tiles and shared memory.

use crate::each_thread;
use crate::support::*;
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use scramjet::block::{Global, approx};
use scramjet::prelude::*;
use scramjet::{Grid, launch, repeat};

under_every_policy!(indices, shuffles_and_votes, folds, sorts, tiles, shared_memory, approximations, in_a_queue);

/// Blocks of one axis or several, whose last warp is whole or not.
fn for_any_block(test: impl Fn(Grid, usize, u32) -> Outcome) -> Outcome {
    let shapes = [(1, 1, 1), (31, 1, 1), (32, 1, 1), (33, 1, 1), (5, 7, 3), (16, 16, 1), (1, 9, 33), (1024, 1, 1)];
    shapes.into_iter().zip(1..).try_for_each(|((x, y, z), seed)| test(Grid::new(2, (x, y, z)), x * y * z, seed))
}

fn indices(on: &Auto) {
    let sizes = || (1..4usize, 1..4usize, 1..4usize);
    for_any(6, (sizes(), sizes(), 1..12usize), |((a, b, c), (x, y, z), wider)| {
        let (blocks, threads) = ([a, b, c], [x * wider, y, z]);
        let points =
            |[x, y, z]: [usize; 3]| iproduct!(0..z, 0..y, 0..x).map(|(z, y, x)| [x, y, z]).enumerate().collect_vec();
        let counts = [blocks, threads].map(|sizes| sizes.iter().product::<usize>());
        let want = iproduct!(points(blocks), points(threads)).map(|((block, in_grid), (thread, in_block))| {
            let lanes = (counts[1] - thread / 32 * 32).min(32);
            [in_grid, in_block, blocks, threads, [block, thread, counts[0]], [thread / 32, thread % 32, lanes]]
        });
        let got = each_thread(on, Grid::new((a, b, c), (x * wider, y, z)), counts[0] * counts[1], |block| {
            let (flat, warp) = ([block.index(), block.thread(), block.blocks()], block.warp());
            let in_warp = [warp.index(), warp.lane(), warp.lanes()];
            [block.index_3d(), block.thread_3d(), block.blocks_3d(), block.threads_3d(), flat, in_warp]
        })?;
        same(&got, &want.collect_vec());
        Ok(())
    });
}

fn shuffles_and_votes(on: &Auto) -> Outcome {
    for_any_block(|grid, threads, seed| {
        let words = words(2 * threads, seed);
        let stored = up(on, &words);
        let stored = stored.view();
        let got = each_thread(on, grid, words.len(), move |block| {
            let (own, warp) = (stored[block.global_thread()], block.warp());
            let moved =
                [warp.shuffle(own, own as usize % 40), warp.shuffle_up(own, 3), warp.shuffle_down((own, 0u8), 2).0];
            let (rare, is_last) = (own % 16 == 0, block.global_thread() == 0);
            (
                moved,
                warp.ballot(is_odd(own)),
                [warp.any(rare), warp.all(!rare), block.any(is_last), block.all(!is_last)].map(u32::from),
            )
        })?;
        let warps =
            words.chunks(threads).enumerate().flat_map(|(block, all)| all.chunks(32).map(move |warp| (block, warp)));
        let want = warps.flat_map(|(block, warp)| {
            let (ballot, any) =
                (warp.iter().rev().fold(0, |bits, x| (bits << 1) | (x % 2)), warp.iter().any(|x| x % 16 == 0));
            warp.iter().enumerate().map(move |(lane, &own)| {
                let moved =
                    [own as usize % 40, lane.wrapping_sub(3), lane + 2].map(|from| *warp.get(from).unwrap_or(&own));
                (moved, ballot, [any, !any, block == 0, block != 0].map(u32::from))
            })
        });
        same(&got, &want.collect_vec());
        Ok(())
    })
}

/// The operator does not commute, and each fold is made twice from one place.
fn folds(on: &Auto) -> Outcome {
    const INIT: Affine = (3, 7);
    for_any_block(|grid, threads, seed| {
        let maps = Case::new(2 * threads, 1, seed.into()).items(affine);
        let stored = up(on, &maps);
        let stored = stored.view();
        let got = each_thread(on, grid, maps.len(), move |block| {
            let (own, warp, mut all) = (stored[block.global_thread()], block.warp(), Default::default());
            for own in [INIT, own] {
                all = [
                    [
                        warp.reduce(own, compose),
                        warp.inclusive_scan(own, compose),
                        warp.exclusive_scan(own, INIT, compose),
                    ],
                    [
                        block.reduce(own, compose),
                        block.inclusive_scan(own, compose),
                        block.exclusive_scan(own, INIT, compose),
                    ],
                ];
            }
            all
        })?;
        let model = |team: &[Affine]| {
            let fold = |end: usize| team[..end].iter().copied().reduce(compose).unwrap();
            let before = |end: usize| team[..end].iter().copied().fold(INIT, compose);
            (0..team.len()).map(|i| [fold(team.len()), fold(i + 1), before(i)]).collect_vec()
        };
        let want = maps.chunks(threads).flat_map(|block| block.chunks(32).flat_map(model).zip(model(block)));
        same(&got, &want.map(<[_; 2]>::from).collect_vec());
        Ok(())
    })
}

fn sorts(on: &Auto) -> Outcome {
    for_any_block(|grid, threads, seed| {
        let pairs = paired(&mapped(&words(6 * threads, seed), |x| x % 50), &ids(0, 6 * threads));
        let stored = up(on, &pairs);
        let (stored, len) = (stored.view(), 3 * threads);
        let got = each_thread(on, grid.with_shared::<(u32, u32)>(len), 2 * threads, move |block| {
            let own: [_; 3] = block.load(stored, block.index() * len..stored.len(), (0, 0));
            let (mut sorted, scratch) = ([own; 2], block.dynamic_shared(len));
            block.sort(&mut sorted[0], scratch, |a, b| a.0 < b.0);
            block.warp().sort(&mut sorted[1], scratch, |a, b| a.0 < b.0);
            sorted
        })?;
        let by_key = |team: &[(u32, u32)]| sorted_on(team, |pair| pair.0);
        same(&got.iter().flat_map(|own| own[0]).collect_vec(), &pairs.chunks(len).flat_map(by_key).collect_vec());
        let warps = pairs.chunks(len).flat_map(|block| block.chunks(96));
        same(&got.iter().flat_map(|own| own[1]).collect_vec(), &warps.flat_map(by_key).collect_vec());
        Ok(())
    })
}

/// The ranges are lazy, have columns of two widths, and start at any address.
fn tiles(on: &Auto) {
    fn copy_tiles<const N: usize>(on: &Auto, (len, skip, threads): (usize, usize, usize)) -> Outcome {
        let (wide, narrow) = (words(len + skip, 1), mapped(&words(len, 2), |x| x as u8));
        let (wide_up, narrow_up) = (up(on, &wide), up(on, &narrow));
        let (mut sums, mut copies) = (Vector::filled(on, len + 1, 9)?, Vector::filled(on, len + 1, 9)?);
        let input = zip((wide_up.slice(skip..), &narrow_up)).map(|(a, b)| (u64::from(a) + u64::from(b), b));
        let out = Global::new(on, zip((&mut sums, &mut copies)))?;
        // SAFETY: each tile is one block's.
        unsafe {
            launch(on, Grid::new(len / (N * threads) + 1, threads), move |block| {
                let tile = block.index() * N * threads..len;
                let own: [_; N] = block.load(input, tile.clone(), (1, 2));
                assert!(tile.start + (block.thread() + 1) * N <= len || own[N - 1] == (1, 2));
                block.store(out, tile, own);
            })?;
        }
        let want = wide[skip..].iter().zip(&narrow).map(|(&a, &b)| u64::from(a) + u64::from(b));
        same(&sums.to_vec()?, &want.chain([9]).collect_vec());
        same(&copies.to_vec()?, &[narrow, vec![9]].concat());
        Ok(())
    }
    for_any(6, (0..2000usize, prop_oneof![Just(0), 0..5usize], 1..70usize), |case| {
        copy_tiles::<1>(on, case)?;
        copy_tiles::<3>(on, case)?;
        copy_tiles::<4>(on, case)?;
        copy_tiles::<16>(on, case)
    });
}

/// Arrays of both kinds lie apart, and the large one needs more than a GPU gives unasked.
fn shared_memory(on: &Auto) -> Outcome {
    #[derive(Clone, Copy)]
    #[repr(align(64))]
    struct Line(u32);
    const LARGE: usize = 13_000;
    let grid = Grid::new(3, 100).with_shared::<u8>(3).with_shared::<Line>(2).with_shared::<u32>(LARGE);
    let got = each_thread(on, grid, 300, |block| {
        let (bytes, lines) = (block.dynamic_shared::<u8>(3), block.dynamic_shared::<Line>(2));
        let (large, i) = (block.dynamic_shared::<u32>(LARGE), block.thread());
        let (counts, others) = (block.shared::<u32, 4>(), block.shared::<u32, 4>());
        let sums = block.shared::<f32, 1>();
        if i < 4 {
            counts.set(i, 0);
            others.set(i, 50);
        } else if i == 4 {
            sums.set(0, 0.5);
            bytes.set(2, 7);
            lines.set(1, Line(8));
            large.set(LARGE - 1, block.index() as u32);
        }
        block.barrier();
        counts.fetch_add(i % 4, 1);
        sums.fetch_add(0, 2.0);
        others.fetch_min(0, i as u32 + 5);
        others.fetch_max(1, i as u32);
        others.update(2, |x| x + 2);
        let won = block.reduce(u32::from(others.compare_exchange(3, 50, 0).is_ok()), op::plus);
        let (sum, byte) = (2.0 * sums.get(0), bytes.get(2).into());
        [
            counts.get(3),
            sum as u32,
            others.get(0),
            others.get(1),
            others.get(2),
            won,
            byte,
            lines.get(1).0,
            large.get(LARGE - 1),
        ]
    })?;
    same(&got, &Vec::from_iter((0..300).map(|i| [25, 401, 5, 99, 250, 1, 7, 8, i / 100])));
    Ok(())
}

fn approximations(on: &Auto) -> Outcome {
    let x = |i: usize| (i + 1) as f32 / 7.0;
    let got = collect(on, tabulated(200, x).map(|x| [approx::rsqrt(x), approx::exp2(x), approx::log2(x)]))?;
    for (x, got) in (0..).map(x).zip(got.to_vec()?) {
        let want = [x.sqrt().recip(), x.exp2(), x.log2()];
        assert!(
            got.iter().zip(want).all(|(got, want)| (got - want).abs() <= 1e-6 * want.abs().max(1.0)),
            "{x}: {got:?}"
        );
    }
    Ok(())
}

/// One kernel recurs with ever other sizes, so a graph must change with it. Then the device replays it.
fn in_a_queue(on: &Auto) -> Outcome {
    let on = on.queued()?;
    let count_threads = |total: &mut Items<u64>, grid: Grid, shared: usize| {
        let total = total.atomic_view();
        // SAFETY: all threads come to the reduction, and each has its own item of shared memory.
        unsafe {
            launch(&on, grid.with_shared::<u64>(shared), move |block| {
                let (ones, own) = (block.dynamic_shared(shared), shared - 1 - block.thread());
                ones.set(own, 1);
                let sum = block.reduce(ones.get(own), op::plus);
                total.fetch_add(0, if block.thread() == 0 { sum } else { 0 });
            })
        }
    };
    let (mut total, mut want) = (up(&on, &[0]), 0);
    for round in 0..150 {
        let (blocks, threads) = (1 + round % 2, (1 + round % 5, if round == 140 { 300 } else { 1 + round % 7 }));
        count_threads(&mut total, Grid::new((1, blocks), threads), 300 + 40 * round)?;
        want += blocks * threads.0 * threads.1;
    }
    repeat(&on, &mut total, |total, round| {
        count_threads(total, Grid::new(2, (3, 3)), 9)?;
        round.again_if(|done| done < 40)
    })?;
    assert_eq!(total.to_vec()?, [want as u64 + 40 * 18]);
    Ok(())
}

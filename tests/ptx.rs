//! What the lowering makes of small kernels, read from their PTX. It needs no GPU.
#![cfg(target_os = "linux")]

use scramjet::__private::{Image, Site, image};
use scramjet::{Auto, Seq, Vector};
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::kernel::merge;
use scramjet_kernels::kernel::reduce::{DefaultTuning, Reduce};
use scramjet_kernels::range::{Address, Map, Memory};
use scramjet_kernels::thread::{Footprint, intrinsics as gpu};
use std::mem::MaybeUninit;

scramjet::kernels!();

/// Each thread replaces one item with a function of it.
#[derive(Clone, Copy)]
struct Update<T, F>(Address<T>, F);

// SAFETY: it uses no shared memory.
unsafe impl<T: Copy, F: Fn(T) -> T + Copy + Send + Sync> Kernel for Update<T, F> {
    const THREADS: usize = 128;
    const RESIDENT_BLOCKS: usize = 3;

    unsafe fn run(&self) {
        let item = self.0.at(gpu::thread() as usize);
        // SAFETY: it is never launched.
        unsafe { *item = (self.1)(*item) }
    }
}

fn lowered<T: Copy, F: Fn(T) -> T + Copy + Send + Sync>(_: F) -> &'static Image {
    image::<Update<T, F>>().unwrap()
}

#[track_caller]
fn check(image: &Image, present: &[&str], absent: &[&str]) {
    let ptx = image.ptx.to_str().unwrap();
    for text in present {
        assert!(ptx.contains(text), "no `{text}` in\n{ptx}");
    }
    for text in absent {
        assert!(!ptx.contains(text), "`{text}` in\n{ptx}");
    }
}

fn lines(image: &Image) -> Vec<u32> {
    let mut lines: Vec<u32> = image.sites.iter().filter(|site| site.file == file!()).map(|site| site.line).collect();
    lines.sort();
    lines
}

#[test]
fn each_closure_finds_its_own_kernel() {
    check(lowered(|x: u32| x ^ 333_333), &["333333"], &["444444"]);
    check(lowered(|x: u32| x ^ 444_444), &["444444"], &["333333"]);
}

#[test]
fn the_low_bits_of_a_float_are_cut_off_before_they_are_stored() {
    check(lowered(|x: u32| f64::from(x).sqrt().to_bits() as u32), &["cvt.u32.u64"], &[]);
    check(lowered(|x: u8| f32::from(x).sqrt().to_bits() as u8), &["cvt.u16.u32"], &[]);
}

#[test]
fn the_entry_is_named_and_bounded() {
    let image = lowered(|x: u32| !x);
    let name = image.entry.to_str().unwrap();
    assert_eq!(name, format!("Update_{:016x}", image.id));
    let entry = format!(".entry {name}(");
    check(image, &[&entry, ".target sm_75", ".maxntid 128", ".minnctapersm 3", "_param_0[8]", "_param_3"], &[]);
}

#[test]
fn a_kernel_with_no_bytes_takes_one() {
    #[derive(Clone, Copy)]
    struct Empty;
    // SAFETY: it uses no shared memory.
    unsafe impl Kernel for Empty {
        const THREADS: usize = 32;
        unsafe fn run(&self) {}
    }
    check(image::<Empty>().unwrap(), &["_param_0[1]"], &[]);
}

#[test]
fn parameters_are_read_in_place_and_addresses_are_global() {
    let (scale, table) = (3.0f32, [1.0f32; 100]);
    let generic = [".local", "ld.b32", "\tst.b32"];
    check(lowered(move |x: f32| x * scale + table[7]), &["ld.global", "st.global"], &generic);
    check(lowered(move |x: f32| table[x as usize % 100]), &["ld.global", "st.global"], &[".local"]);

    let other = Some(Address::new(std::ptr::null_mut::<u32>()));
    // SAFETY: it is never launched.
    check(lowered(move |x: u32| other.map_or(0, |other| unsafe { *other.at(x as usize) })), &[], &generic);
}

#[test]
fn multiplication_and_addition_fuse_only_when_asked() {
    check(lowered(|x: f32| x * x + 1.5), &["mul.rn.f32", "add.rn.f32"], &["fma"]);
    check(lowered(|x: f64| x.mul_add(x, 1.5)), &["fma.rn.f64"], &[]);
}

#[test]
fn tiles_stay_in_registers_through_nested_loops_with_shuffles() {
    fn rotate<const WORDS: usize>(item: [u32; WORDS], by: u32) -> [u32; WORDS] {
        // SAFETY: it is never launched.
        item.map(|word| unsafe { gpu::shuffle_up(word, by) })
    }
    let image = lowered(|x: u32| {
        let mut tile = [MaybeUninit::<[u32; 2]>::uninit(); 32];
        for (i, slot) in tile.iter_mut().enumerate() {
            slot.write([x / (i as u32 + 1), x]);
        }
        // SAFETY: every slot is written.
        let mut tile = tile.map(|slot| unsafe { slot.assume_init() });
        for step in 0..5 {
            for i in (step & 1..31).step_by(2) {
                if tile[i][0] > tile[i + 1][0] {
                    tile.swap(i, i + 1);
                }
                tile[i] = rotate(tile[i], 1 << step);
            }
        }
        tile.iter().take(x as usize).fold(0, |all, item| all ^ item[0] ^ item[1])
    });
    check(image, &["shfl.sync.up"], &[".local", ".func"]);
}

#[test]
fn every_intrinsic_is_its_instruction() {
    #[repr(align(16))]
    struct Words([u32; 4]);

    let memory = Address::new(std::ptr::null_mut::<u64>());
    // SAFETY: it is never launched.
    let image = lowered(move |x: u32| unsafe {
        let (long, word, shared) = (memory.at(0), memory.at(1).cast::<u32>(), gpu::shared().cast::<u32>());
        let mut words = Words([0; 4]);
        gpu::copy_16(words.0.as_mut_ptr().cast(), memory.at(2).cast());
        words.0[1] ^= gpu::block() ^ gpu::blocks() ^ gpu::place() ^ gpu::freeze(MaybeUninit::new(x));
        gpu::copy_16(memory.at(4).cast(), words.0.as_ptr().cast());
        *shared.add(x as usize) = gpu::shuffle(x, 1) ^ gpu::shuffle_up(x, 1) ^ gpu::shuffle_down(x, 1);
        gpu::barrier();
        gpu::warp_barrier();
        gpu::store_u32(word, gpu::load_u32(word) ^ gpu::add_u32(gpu::locks(), 2) ^ gpu::shared_add(shared, 2));
        gpu::store_u32(word, gpu::take_ticket(word) ^ gpu::shared_or(shared, 2));
        gpu::fence();
        gpu::store_u64(long, gpu::load_u64(long) ^ gpu::add_u64(long, 2) ^ gpu::max_u64(long, 2));
        gpu::pause(40);
        gpu::prefetch(long.cast());
        gpu::ballot(gpu::barrier_any(x == 1)) ^ *shared.add(1)
    });
    let lock_table = format!("scramjet_lock_table[{}]", 4 * gpu::LOCKS);
    let instructions = "%ctaid.x %nctaid.x _param_3] ld.global.v st.global.v st.shared ld.shared shfl.sync.idx \
        shfl.sync.up shfl.sync.down barrier.sync bar.warp.sync barrier.red.or vote.sync.ballot ld.relaxed.gpu.global.b32 \
        ld.relaxed.gpu.global.b64 st.relaxed.gpu.global.b32 st.relaxed.gpu.global.b64 global.add.u32 global.add.u64 \
        global.max.u64 global.inc.u32 shared.add.u32 shared.or.b32 fence.acq_rel.gpu nanosleep prefetch.global.L2";
    let present: Vec<&str> = instructions.split(' ').chain([&*lock_table]).collect();
    check(image, &present, &[".local", ".func", ".sys"]);
}

#[test]
fn an_aligned_item_of_a_view_is_read_in_wide_loads() {
    #[derive(Clone, Copy)]
    #[repr(align(16))]
    struct Point([f32; 8]);

    let points = Vector::from_slice(&Auto::of(&Seq), &[Point([0.0; 8])]).unwrap();
    let points = points.view();
    let sum = move |x: f64| points.iter().fold(x, |sum, point| (0..8).fold(sum, |sum, d| sum + f64::from(point.0[d])));
    check(lowered(sum), &["ld.global.v"], &["ld.global.b32", "ld.global.f32"]);
}

#[test]
fn a_float_is_added_by_one_instruction() {
    let on = &Auto::of(&Seq);
    let (mut singles, mut doubles) =
        (Vector::from_slice(on, &[0f32]).unwrap(), Vector::from_slice(on, &[0f64]).unwrap());
    let (single, double) = (singles.atomic_view(), doubles.atomic_view());
    check(lowered(move |x: f64| double.fetch_add(0, x)), &["atom.", "global.add.f64"], &[".cas", "\tred."]);
    check(lowered(move |x: f64| (double.fetch_sub(0, x), x).1), &["\tred.", "global.add.f64"], &["atom."]);
    check(lowered(move |x: f32| (single.fetch_add(0, 1.0), x).1), &["red.relaxed.gpu.global.add.f32"], &["atom."]);
    // Only a term that may be tiny needs the loop as well.
    check(lowered(move |x: f32| single.fetch_add(0, x)), &["atom.relaxed.gpu.global.add.f32", ".cas"], &[]);
}

#[test]
fn atomics_have_the_scope_of_the_gpu() {
    let mut words = Vector::from_slice(&Auto::of(&Seq), &[0u32]).unwrap();
    let word = words.atomic_view();
    let image = lowered(move |x: u32| {
        word.store(0, word.load(1));
        word.fetch_max(2, x);
        word.compare_exchange(3, x, word.swap(4, x)).unwrap_or(0)
    });
    check(image, &["ld.relaxed.gpu", "st.relaxed.gpu", "atom.relaxed.gpu.global.cas", "\tred."], &[".sys"]);
}

#[test]
fn a_wide_accumulator_stays_in_registers() {
    type Table = [u64; 36];
    fn reduction<F, G>(_: F, _: G) -> &'static Image
    where
        F: Fn(u32) -> Table + Copy + Send + Sync,
        G: Fn(Table, Table) -> Table + Copy + Send + Sync,
    {
        image::<Reduce<Map<Memory<u32>, F>, G, Memory<Table>, DefaultTuning>>().unwrap()
    }
    let image = reduction(|x| std::array::from_fn(|k| u64::from(x) << k), |a, b| std::array::from_fn(|k| a[k] ^ b[k]));
    check(image, &["shfl.sync.down", "ld.global.v4"], &[".local"]);
}

#[test]
fn a_wide_load_is_not_merged_with_its_unaligned_twin() {
    #[repr(align(16))]
    struct Aligned([f32; 4]);

    let memory = Address::new(std::ptr::null_mut::<[f32; 4]>());
    // SAFETY: it is never launched.
    let image = lowered(move |i: [f32; 4]| unsafe {
        let (from, mut item) = (memory.at(i[0] as usize), Aligned([0.0; 4]));
        if from.addr() % 16 == 0 {
            gpu::copy_16(item.0.as_mut_ptr().cast(), from.cast());
        } else {
            item.0 = *from;
        }
        item.0
    });
    check(image, &["ld.global.v4"], &[".local"]);
}

#[test]
fn panics_have_their_lines_and_need_no_local_memory() {
    #[track_caller]
    fn positive(x: u32) {
        assert!(x > 0, "{x} is not positive");
    }
    let table = [1u32, 2, 3];
    let first = line!() + 2;
    let image = lowered(move |x: u32| {
        positive(x);
        let y = table[x as usize >> 4];
        assert_ne!(x, y, "{:?} and {:5.1}", (x, y), x as f32);
        let z = x.checked_sub(y).unwrap();
        u32::from(u8::try_from(z << 4).expect("a byte"))
    });
    assert_eq!(lines(image), Vec::from_iter(first..first + 5));
    assert_eq!(image.sites.len(), 5);
    check(image, &["st.volatile.global", "exit;"], &[".local", ".func"]);
}

#[test]
fn overflow_checks_follow_the_profile() {
    let (line, image) = (line!(), lowered(|x: u32| x + 1));
    assert_eq!(lines(image), if cfg!(debug_assertions) { vec![line] } else { vec![] });
}

#[test]
fn the_kernels_own_arithmetic_is_not_checked() {
    let image = lowered(|stored: usize| {
        Footprint { stored, ..Footprint::computed::<()>() }.and(Footprint::column::<u8>()).stored
    });
    check(image, &["add.s64"], &["st.volatile"]);
    assert_eq!(image.sites, []);
}

/// How often the PTX checks for a lane that has exited, for a thread of the block, and for a panic in another block.
fn checks(image: &Image) -> [usize; 3] {
    let lines = || image.ptx.to_str().unwrap().lines();
    let is_vote = |line: &&str| line.contains("vote.sync.ballot") && line.ends_with(", 1, -1;");
    let count = |text| lines().filter(|line| line.contains(text)).count();
    [lines().filter(is_vote).count(), count("barrier.red.popc"), count("%clock")]
}

#[test]
fn only_a_kernel_that_can_panic_checks_for_threads_that_have_stopped() {
    /// # Safety
    /// It is never launched.
    unsafe fn meet(x: u32, step: impl Fn(u32) -> u32) -> u32 {
        // SAFETY: the caller's promise.
        unsafe {
            gpu::barrier();
            let x = gpu::shuffle(gpu::shuffle(x, 1), 2);
            let x = gpu::shuffle(gpu::shuffle(step(x), 3), 4);
            gpu::pause(1);
            gpu::ballot(x == 1) ^ u32::from(gpu::barrier_any(x == 2))
        }
    }
    // SAFETY: they are never launched.
    let (calm, wary) = unsafe { (lowered(|x| meet(x, |y| y / 7)), lowered(|x| meet(x, |y| 7 / y))) };
    assert_eq!(checks(calm), [0, 0, 0]);
    // Only the first warp operation after the division, and the first after the pause, can miss a lane.
    assert_eq!(checks(wary), [2, 2, 1]);
    check(wary, &["st.volatile.global", "st.relaxed.gpu.global", "barrier.red.or"], &["barrier.sync"]);
    let ptx = wary.ptx.to_str().unwrap();
    assert_eq!(ptx.matches("trap;").count(), ptx.matches("@always exit; trap;").count());
}

#[test]
fn a_nan_that_is_chosen_in_place_of_a_root_is_kept() {
    let root = |x: f32| if x >= 0.0 { x.sqrt() } else { f32::from_bits(0x7fc0_0005) };
    check(lowered(root), &["sqrt.rn.f32", "0f7FC00005"], &[]);
}

#[test]
fn choices_are_not_sunk_past_a_panic() {
    fn merging<F: Fn(u32, u32) -> bool + Copy + Send + Sync>(_: F) -> &'static Image {
        image::<merge::Merge<Memory<u32>, Memory<u32>, F, Memory<u32>, merge::DefaultTuning>>().unwrap()
    }
    let lines = Vec::from_iter(merging(|a, b| 7 / a < 7 / b).ptx.to_str().unwrap().lines());
    // Sunk, the choices of all steps stand together.
    assert!(!lines.windows(8).any(|lines| lines.iter().all(|line| line.contains("selp"))));
    assert!(lines.iter().filter(|line| line.contains("selp")).count() > 40);
}

#[test]
fn no_form_is_left_that_the_assembler_gets_wrong() {
    let avoided = ["neg.", "abs.", "max.s16", "add.s16", "setp.lt.s16"];
    check(lowered(|x: i16| x.wrapping_neg().max(x.wrapping_abs() ^ 3).wrapping_add(x >> 3)), &["max.s32"], &avoided);
    check(lowered(|x: (i64, f32, f64)| (x.0.wrapping_abs(), x.1.abs(), -x.2)), &["max.s64"], &avoided);
    check(lowered(|x: u32| f32::from_bits(x >> 31).trunc().to_bits()), &["xor.b32 %zero"], &avoided);
}

#[test]
fn an_abort_has_no_place() {
    let image = lowered(|x: u32| if x == 0 { std::process::abort() } else { x / 2 });
    assert_eq!(image.sites, [Site { file: "<unknown>", line: 0, column: 0 }]);
}

#[test]
fn kernels_that_share_code_keep_their_own_lines() {
    let (first_line, first) = (line!(), lowered(|x: u32| 9 / x));
    let (second_line, second) = (line!(), lowered(|x: u32| 9 / x));
    assert_eq!((lines(first), lines(second)), (vec![first_line], vec![second_line]));
    assert_ne!(first.entry, second.entry);
}

#[test]
fn maths_and_routines_need_no_toolkit() {
    let inexact = [".extern .func", "approx"];
    check(lowered(|x: f64| x.sin().exp().powf(x).cbrt() % 0.3), &[], &inexact);
    check(lowered(|x: f32| x.tan().ln().powi(x as i32) + (x as i128 / 3) as f32), &[], &inexact);
    check(lowered(|x: [u8; 40]| if x[..x[0] as usize] < x[20..] { x } else { [0; 40] }), &[], &inexact);
}

#[test]
fn statics_in_a_cycle_are_declared_before_they_are_defined() {
    struct Link(u32, &'static Link);
    static RING: [Link; 2] = [Link(1, &RING[1]), Link(2, &RING[0])];
    let image = lowered(|x: u32| (0..x).fold(&RING[0], |link, _| link.1).0);
    let variable = ".global .align 8 .u64 scramjet_cyclic_0[4]";
    check(image, &[&format!(".extern {variable};\n.visible {variable} = "), "generic(scramjet_cyclic_0)+16"], &[]);
}

#[test]
fn the_preconditions_of_unsafe_code_are_not_checked() {
    let table = [1u32, 2, 3];
    // SAFETY: it is never launched.
    let image = lowered(move |x: u32| unsafe { *table.get_unchecked(x as usize) ^ *(x as usize as *const u32) });
    assert_eq!(image.sites, []);
}

#[test]
fn a_function_of_core_is_linked() {
    check(lowered(|x: [u8; 4]| if str::from_utf8(&x).is_ok() { x } else { [0; 4] }), &[], &[".func"]);
}

#[test]
fn calls_through_local_pointers_become_direct() {
    let line = line!() + 2;
    let image = lowered(|x: u32| {
        let (halve, divide) = (|y: u32| y / 2, |y: u32| y / x);
        let steps: [&dyn Fn(u32) -> u32; 2] = [&halve, &divide];
        steps[x as usize % 2](100)
    });
    assert_eq!(lines(image), [line]);
    check(image, &[], &[".func", "call"]);
}

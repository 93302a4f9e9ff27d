#![allow(warnings)]

use scramjet::prelude::*;
use std::arch::asm;
use std::arch::x86_64::{__m128, _mm_min_ps};
use std::cell::Cell;
use std::mem::transmute;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

scramjet::kernels!();

fn run<T: Copy + Send + Sync>(f: impl Fn(usize) -> T + Copy + Send + Sync) {
    collect(&Auto::new(), tabulated(10, f)).unwrap();
}

fn main() {
    references();
    nested_references();
    code_pointers();
    statics();
    host_services();
    algorithms();
    recursion();
    cpu_code();
    limits();
}

struct Settings {
    scale: usize,
    name: String,
}

fn references() {
    let (scale, list, settings) = (2, vec![1, 2], Settings { scale: 2, name: String::new() });
    let (borrowed, slice, text) = (&list, &list[..], "text");
    run(|i| i * scale); // captures `scale`, as `&usize` | write `move`
    run(|i| i * settings.scale); // captures `settings.scale` | copy the fields
    run(move |i| borrowed[i]); // captures `borrowed`, as `&alloc::vec::Vec<i32 | Vector::from_slice
    run(move |i| slice.len() + i); // captures `slice`, as `&[i32]`
    run(move |i| text.as_bytes()[i]); // captures `text`, as `&str`
    run(|i| ["even", "odd"][i % 2]); // an item holds `&str` | its index

    let on_host = Vector::from_slice(&Seq, &[1, 2]).unwrap();
    let view = on_host.view();
    run(move |i| view[i]); // captures `view` | a view of host memory | Vector::from_slice
}

#[derive(Clone, Copy)]
enum Either {
    Number(usize),
    Place(&'static u8),
}

#[derive(Clone, Copy)]
union Overlaid {
    number: usize,
    place: &'static u16,
}

#[derive(Clone, Copy)]
struct Raw(*const u32);
unsafe impl Send for Raw {}
unsafe impl Sync for Raw {}

fn nested_references() {
    let (array, option, either, overlaid) = ([&1u64; 40], Some(&1i8), Either::Number(1), Overlaid { number: 1 });
    let (raw, deep) = (Raw(&1), (1, [(2, Some((3, &4i16)))]));
    run(move |i| *array[i]); // captures `array`, which holds `&u64`
    run(move |_| option.is_some()); // captures `option`, which holds `&i8`
    run(move |_| matches!({ either }, Either::Number(_))); // captures `either`, which holds `&u8`
    run(move |_| unsafe { { overlaid }.number }); // captures `overlaid`, which holds `&u16`
    run(move |_| { raw }.0.is_null()); // captures `raw`, which holds `*const u32`
    run(move |i| { deep }.1[i].0); // captures `deep`, which holds `&i16`

    let offset = 1;
    let inner = |i: usize| i + offset; // captures `offset`, as `&usize`
    run(move |i| inner(i) * 2);
}

fn code_pointers() {
    let (pointer, object): (fn(usize) -> usize, &(dyn Fn(usize) -> usize + Sync)) = (|i| i, &|i| i);
    run(move |i| pointer(i)); // `fn(usize) -> usize`, which points to the host's code | generic argument
    run(move |i| object(i)); // dyn core::ops::function::Fn | points to the host's code
}

static COUNTER: AtomicUsize = AtomicUsize::new(0);
static mut SETTING: usize = 1;
static ONCE: OnceLock<usize> = OnceLock::new();
thread_local!(static LOCAL: Cell<usize> = const { Cell::new(1) });

fn statics() {
    run(|_| COUNTER.fetch_add(1, Relaxed)); // `refused_ | ::COUNTER`, a mutable or thread-local static | atomic_view
    run(|i| COUNTER.store(i, Relaxed)); // ::COUNTER`, a mutable
    run(|i| i + unsafe { SETTING }); // ::SETTING`, a mutable | read it into a local
    run(|_| ONCE.get().copied()); // ::ONCE`, a mutable
    run(|i| i + LOCAL.get()); // ::LOCAL | thread-local
}

unsafe extern "C" {
    safe fn getpid() -> i32;
}

fn host_services() {
    run(|i| vec![1u8; i].iter().map(|&x| x as usize).sum::<usize>()); // allocates memory | array of a fixed size
    run(|i| format!("{i}").len()); // allocates memory
    run(|i| println!("{i}")); // `std::io::stdio::_print`, which needs the host | under `Seq`
    run(|_| std::time::Instant::now().elapsed().as_secs()); // Instant | needs the host
    run(|_| getpid()); // `getpid`, which needs the host
}

fn algorithms() {
    run(|i| reduce(&Par, 0..i, 0, op::plus).unwrap()); // it calls `reduce` | `thrust::seq` | for_each_segment
    run(|i| argsort(&Seq, &[i, 2, 3]).unwrap().view()[0]); // it calls `argsort` | write a loop
    run(|i| Par.iter(0..i).filter(|x| x > 3).sum().unwrap()); // it calls `sum` | write a loop
}

fn fibonacci(n: usize) -> usize {
    if n < 2 { n } else { fibonacci(n - 1) + fibonacci(n - 2) }
}

fn ping(n: usize) -> usize {
    if n < 2 { n } else { pong(n - 1) ^ ping(n - 2) }
}

fn pong(n: usize) -> usize {
    if n < 2 { 7 } else { ping(n - 1) * 3 % 1000 + pong(n - 2) }
}

fn sorted(i: usize) -> usize {
    let mut row: [usize; 40] = std::array::from_fn(|k| (i ^ k) % 7);
    row.sort_unstable();
    row[20]
}

fn recursion() {
    run(|i| fibonacci(i) + 1); // ::fibonacci` is recursive | write it as a loop
    run(|i| ping(i) + 1); // ng` is recursive
    run(|i| sorted(i) + 1); // core::slice::sort | is recursive | insertion sort
}

fn cpu_code() {
    let lanes = |i: usize| unsafe { transmute::<_, __m128>([i as f32; 4]) };
    run(|_| unsafe { asm!("nop") }); // CPU assembly, `nop`
    run(move |i| unsafe { _mm_min_ps(lanes(i), lanes(i / 3)) }); // `llvm.x86.sse.min.ps` | `scalar-math`
    run(|i| unsafe { asm!("", in("rax") i) }); // LLVM could not compile a kernel | constraint '{ax}'
}

fn twice(f: impl Fn(usize) -> usize + Copy) -> impl Fn(usize) -> usize + Copy {
    move |i| f(f(i))
}

fn sixteen_times(f: impl Fn(usize) -> usize + Copy) -> impl Fn(usize) -> usize + Copy {
    twice(twice(twice(twice(f))))
}

#[inline(never)]
fn stir(i: usize) -> usize {
    i.wrapping_mul(i) ^ i >> 3
}

fn limits() {
    let stirred = sixteen_times(sixteen_times(sixteen_times(sixteen_times(sixteen_times(stir)))));
    run(move |i| stirred(i)); // over the limit of 500000 instructions before optimisation | in a loop
    let table = [0u8; 40_000];
    run(move |i| table[i]); // a GPU launch holds at most 32744 | capture its `view()`
}

#![allow(warnings)]

use cuda_std::{FloatExt, kernel, shared_array, thread};
use scramjet::block::Block;
use scramjet::prelude::*;

scramjet::kernels!();

fn run(f: impl Fn(&Block) -> u32 + Plain) {
    let on = Auto::new();
    let mut items = Vector::filled(&on, 1, 0).unwrap();
    let out = scramjet::block::Global::new(&on, &mut items).unwrap();
    unsafe { scramjet::launch(&on, scramjet::Grid::new(1, 1), move |block| block.write(out, 0, f(block))) }.unwrap();
}

#[kernel]
unsafe fn fine(out: *mut u32) {
    let items = shared_array![u32; 8];
    *items.add(thread::index_1d() as usize) = 1;
    thread::sync_threads();
    *out = *items;
}

fn main() {
    run(|_| {
        let mut out = 0;
        unsafe { fine(&mut out) };
        out
    });
    run(|block| block.shared::<u32, 20_000>().get(block.thread())); // 80000 bytes | 49152 | dynamic_shared
    run(|_| (cuda_std::misc::breakpoint(), 0).1); // `breakpoint` of `cuda_std`
    run(|_| cuda_std::mem::total_smem_size()); // total_smem_size | cuda_std
    run(|block| (block.thread() as f32).cospi() as u32); // cospi | cuda_std
    run(|_| elsewhere::own_index()); // `thread_idx_y` of `cuda_std` | must be in this crate
}

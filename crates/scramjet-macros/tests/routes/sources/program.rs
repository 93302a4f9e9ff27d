#![forbid(unsafe_code)]
#![deny(warnings)]

use scramjet::prelude::*;

scramjet::kernels!();

fn main() -> scramjet::Result<()> {
    if let Err(why) = Cuda::new(0) {
        println!("{why}");
    }
    let items: Vec<usize> = collect(&Auto::new(), tabulated(10, CLOSURE))?.to_vec()?;
    println!("sum {}", items.iter().sum::<usize>());
    Ok(())
}

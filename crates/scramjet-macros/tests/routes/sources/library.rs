use scramjet::prelude::*;

// In a module of its own, and so in an object file that nothing else needs.
mod apart {
    scramjet::kernels!();
}

pub fn plain() -> scramjet::Result<Vec<usize>> {
    generic(0u16)?;
    collect(&Auto::new(), tabulated(2, |i| i * 80051))?.to_vec()
}

#[inline]
pub fn inlined() -> scramjet::Result<Vec<usize>> {
    collect(&Auto::new(), tabulated(2, |i| i * 80071))?.to_vec()
}

pub fn generic<T: Into<usize> + Copy + Send + Sync>(start: T) -> scramjet::Result<Vec<usize>> {
    collect(&Auto::new(), tabulated(2, move |i| start.into() + i * 80077))?.to_vec()
}

//! The procedural half of `scramjet::kernels!()`: it compiles the calling crate a second time, to bitcode, and expands
//! to the PTX of its kernels.
//!
//! This crate is internal to `scramjet` and changes with any release.

mod algorithm;
mod cuda_std;
mod cudarc_version;
mod doc_bounds;
mod invocation;
mod no_gpu_code;
mod program;
mod second_pass;

use invocation::Invocation;
use no_gpu_code::Level;
use proc_macro::TokenStream;
use std::sync::atomic::{AtomicBool, Ordering};

const NO_KERNELS: &str = "Ok(&[])";

/// Why there are no images.
enum Stop {
    /// The build goes on without GPU code, for this reason.
    Unavailable(String),
    /// The second compilation failed, with this output.
    SecondPass(String),
    /// The build fails.
    Error(String),
}

/// Replaces the bounds of a trait or a function, to keep the private traits that seal `scramjet`'s out of its docs.
///
/// Only rustdoc sees the result, and it does not check the bodies of functions. `--cfg show_seals` turns this off.
#[proc_macro_attribute]
pub fn doc_bounds(bounds: TokenStream, item: TokenStream) -> TokenStream {
    doc_bounds::replace(item, bounds)
}

/// Marks a public function of `scramjet` that runs jobs. It tracks its caller, and profilers learn its name.
#[proc_macro_attribute]
pub fn algorithm(_: TokenStream, function: TokenStream) -> TokenStream {
    algorithm::mark(function)
}

/// Expands to a `Result<&'static [Image], &'static str>`, where `Image` and its parts are in scope.
///
/// It adds no item beside the caller's, for the two compilations must give each closure the same `TypeId`.
#[proc_macro]
pub fn lower(_: TokenStream) -> TokenStream {
    let expression = match expand() {
        Ok(expression) => expression,
        Err(Stop::Unavailable(why)) => format!("Err({why:?})"),
        Err(Stop::Error(why)) => format!("::core::compile_error!({why:?})"),
        // Most likely the crate has errors, which this compilation is about to report better. So this one is raised
        // only when code is generated.
        Err(Stop::SecondPass(output)) => {
            let why =
                format!("`kernels!()` compiles this crate a second time, for the GPU, and that failed:\n\n{output}");
            format!(
                "{{ fn second_compilation<T>() {{ const {{ ::core::assert!(::core::mem::size_of::<T>() != 0, \"{{}}\", {why:?}) }} }}
                    second_compilation::<()>();
                    {NO_KERNELS} }}"
            )
        }
    };
    expression.parse().expect("the expansion is Rust")
}

/// [`lower!`], where Scramjet's default feature has chosen cudarc's CUDA version.
#[proc_macro]
pub fn lower_with_pinned_cudarc(input: TokenStream) -> TokenStream {
    static CALLED: AtomicBool = AtomicBool::new(false);
    if !second_pass::is_running()
        && !CALLED.swap(true, Ordering::Relaxed)
        && let Some(warning) = cudarc_version::conflict()
    {
        no_gpu_code::warn(&Invocation::current(), &warning);
    }
    lower(input)
}

fn expand() -> Result<String, Stop> {
    // The first call in a crate does the work for all.
    static CALLED: AtomicBool = AtomicBool::new(false);
    if second_pass::is_running() || CALLED.swap(true, Ordering::Relaxed) {
        return Ok(NO_KERNELS.into());
    }
    let invocation = Invocation::current();
    let level = Level::chosen()?;
    if !invocation.generates_code() {
        return Err(Stop::Unavailable("it was compiled by a tool that generates no machine code".into()));
    }
    build(&invocation).map_err(|stop| match stop {
        Stop::Unavailable(why) => level.report(&invocation, why),
        other => other,
    })
}

fn build(invocation: &Invocation) -> Result<String, Stop> {
    if let Some(why) = invocation.obstacle() {
        return Err(Stop::Unavailable(why.into()));
    }
    let llvm = program::find_llvm()?;
    let bitcode = second_pass::run(invocation)?;
    program::run(invocation, &llvm, &bitcode.units())
}

/// The value of a variable of the environment, unless it is unset or empty.
fn setting(name: &str) -> Option<String> {
    std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()).filter(|value| !value.is_empty())
}

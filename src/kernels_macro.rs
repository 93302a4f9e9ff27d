//! The `kernels!()` macro.

/// Builds the GPU code of the calling crate. Write it once, anywhere an item can stand, in each crate that runs
/// closures under `Cuda` or `Auto`.
///
/// It compiles the crate a second time, turns every kernel that the crate can launch into PTX, and embeds that. What
/// cannot run on a GPU, such as a captured reference, is a build error that names the closure. `cargo check`, clippy
/// and `cargo doc` skip all of this. Further calls in the same crate do nothing.
///
/// Where the platform or the toolchain allows no GPU code, the build succeeds with a warning that says why. The
/// environment variable `SCRAMJET_NO_GPU_CODE` makes that an `error`, or silences it with `allow`.
///
/// A generic function's kernels are built by the crate that chooses its types, so that crate needs the macro too.
///
/// ```
/// scramjet::kernels!();
/// ```
#[macro_export]
macro_rules! kernels {
    () => {
        const _: () = {
            // Reading these here makes cargo build the crate again when one changes.
            const _: [::core::option::Option<&::core::primitive::str>; 5] = [
                ::core::option_env!("SCRAMJET_NO_GPU_CODE"),
                ::core::option_env!("SCRAMJET_DUMP"),
                ::core::option_env!("SCRAMJET_DUMP_IR"),
                ::core::option_env!("SCRAMJET_LLVM"),
                ::core::option_env!("SCRAMJET_GPUS"),
            ];

            extern "C" fn register_kernels() {
                use $crate::__private::expansion::*;
                keep_runtime();
                link_with_launches(|| &BEFORE_MAIN);
                register(lower!());
            }

            #[used]
            #[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
            static BEFORE_MAIN: extern "C" fn() = register_kernels;
        };
    };
}

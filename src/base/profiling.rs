//! What a profiler is told of each call: its algorithm, and the line of the program that made it.

use core::cell::Cell;
use core::fmt;
use core::panic::Location;
use std::sync::LazyLock;

/// Nsight Systems and Nsight Compute set the first two for the program that they start. The last is for other profilers.
const SIGNS: [&str; 3] = ["NSYS_PROFILING_SESSION_ID", "NV_COMPUTE_PROFILER_PERFWORKS_DIR", "SCRAMJET_NAME_KERNELS"];

static NAMES_KERNELS: LazyLock<bool> = LazyLock::new(|| SIGNS.iter().any(|sign| std::env::var_os(sign).is_some()));

thread_local! {
    static CURRENT: Cell<Option<CallSite>> = const { Cell::new(None) };
}

/// An algorithm, and where the program calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CallSite {
    algorithm: &'static str,
    location: &'static Location<'static>,
}

impl CallSite {
    /// The call that this thread is in, if kernels are named after calls. Each then has its own copy of a kernel.
    #[inline]
    pub fn for_names() -> Option<Self> {
        if *NAMES_KERNELS { CURRENT.get() } else { None }
    }

    /// The name of an `entry` in this call. PTX allows only letters, digits and underscores.
    pub fn kernel_name(self, entry: &str) -> String {
        let kind = entry.rsplit_once('_').map_or(entry, |(kind, _id)| kind);
        format!("{self} {kind}").replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
    }
}

impl fmt::Display for CallSite {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at {}:{}", self.algorithm, self.location.file(), self.location.line())
    }
}

/// Lasts as long as a call of an algorithm. `#[algorithm]` makes one. Calls within that call count as part of it.
pub struct InCall {
    is_outermost: bool,
}

impl InCall {
    #[track_caller]
    #[inline]
    pub fn of(algorithm: &'static str) -> Self {
        let is_watched = cfg!(feature = "nvtx") || *NAMES_KERNELS;
        Self { is_outermost: is_watched && begin(CallSite { algorithm, location: Location::caller() }) }
    }
}

impl Drop for InCall {
    #[inline]
    fn drop(&mut self) {
        if self.is_outermost {
            end();
        }
    }
}

/// Makes `site` the current call, unless there is one.
fn begin(site: CallSite) -> bool {
    if CURRENT.get().is_some() {
        return false;
    }
    CURRENT.set(Some(site));
    #[cfg(feature = "nvtx")]
    nvtx::range_push!("{site}");
    true
}

fn end() {
    CURRENT.set(None);
    #[cfg(feature = "nvtx")]
    nvtx::range_pop!();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kernel_is_named_after_the_outermost_call() {
        let (site, line) = (CallSite { algorithm: "copy_if", location: Location::caller() }, line!());
        let outer = InCall { is_outermost: begin(site) };
        drop(InCall { is_outermost: begin(CallSite { algorithm: "copy", ..site }) });
        let name = CURRENT.get().unwrap().kernel_name("Select_0123456789abcdef");
        assert_eq!(name, format!("copy_if_at_src_base_profiling_rs_{line}_Select"));
        drop(outer);
        assert_eq!(CURRENT.get(), None);
    }
}

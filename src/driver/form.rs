//! The form in which one GPU gets a kernel. The PTX that a program holds is for all GPUs, and is adapted here.

use super::Gpu;
use super::registry::Image;
use crate::base::profiling::CallSite;
use std::ffi::CString;

/// The lowering leaves this line, as a comment, at the start of each kernel.
const WAIT: &str = "griddepcontrol.wait;";

/// A kernel that leaves the size of its blocks to the launch is first compiled for so many threads.
const USUAL_THREADS: usize = 256;

#[derive(Clone, Copy)]
pub struct Form {
    pub image: &'static Image,
    /// What limits its registers: the blocks on a multiprocessor, or the threads of a block if the launch chooses those.
    pub bound: usize,
    /// The call that it is named after.
    pub site: Option<CallSite>,
}

impl Form {
    /// With as many blocks as its tuning asks for and the GPU has threads for. The assembler ignores a request for more,
    /// and would then not limit registers at all.
    pub fn usual(image: &'static Image, gpu: &Gpu) -> Self {
        let fitting = gpu.threads_per_multiprocessor.checked_div(image.threads);
        Self {
            image,
            bound: fitting.map_or(USUAL_THREADS, |blocks| image.resident_blocks.min(blocks.max(1))),
            site: None,
        }
    }

    /// What tells it from other forms.
    pub fn key(self) -> (u64, usize, Option<CallSite>) {
        (self.image.id, self.bound, self.site)
    }

    pub fn entry(self) -> CString {
        let entry = self.image.entry;
        self.site.map_or_else(|| entry.into(), |site| c_string(site.kernel_name(&entry.to_string_lossy())))
    }

    /// Its machine code, if the program holds that.
    pub fn embedded(self, architecture: u32) -> Option<&'static [u8]> {
        let mut codes = self.image.machine_code.iter().filter(|_| self.site.is_none());
        codes.find(|code| (code.architecture, code.bound) == (architecture, self.bound)).map(|code| code.cubin)
    }

    /// If launches `overlap`, the kernel may be set up while the one before it runs, and first waits for that to end. It
    /// does not say when the next one may start, so that is as its blocks end. Earlier, those would crowd its own.
    pub fn ptx(self, overlap: bool) -> CString {
        let Image { ptx, entry, threads, resident_blocks, .. } = *self.image;
        let (directive, asked) = if threads == 0 { (".maxntid", 1024) } else { (".minnctapersm", resident_blocks) };
        let [asked, bound] = [asked, self.bound].map(|bound| format!("{directive} {bound}"));
        let mut ptx = ptx.to_string_lossy().replacen(&asked, &bound, 1);
        if overlap {
            ptx = ptx.replacen(".target sm_75", ".target sm_90", 1).replacen(&format!("// {WAIT}"), WAIT, 1);
        }
        c_string(ptx.replacen(&*entry.to_string_lossy(), &self.entry().to_string_lossy(), 1))
    }
}

fn c_string(text: String) -> CString {
    CString::new(text).expect("its parts had no nul")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::registry::MachineCode;

    static IMAGE: Image = Image {
        id: 1,
        entry: c"Scan_1",
        ptx: c".target sm_75\n.entry Scan_1()\n.minnctapersm 5\n{\n// griddepcontrol.wait;\n}",
        sites: &[],
        threads: 256,
        resident_blocks: 5,
        machine_code: &[MachineCode { architecture: 90, bound: 5, cubin: b"code" }],
    };

    #[test]
    fn the_ptx_gets_its_bound_and_its_wait() {
        let form = |bound| Form { image: &IMAGE, bound, site: None };
        assert_eq!(&*form(5).ptx(false), IMAGE.ptx);
        assert_eq!(&*form(4).ptx(true), c".target sm_90\n.entry Scan_1()\n.minnctapersm 4\n{\ngriddepcontrol.wait;\n}");
    }

    #[test]
    fn machine_code_is_only_for_its_own_gpu_and_bound() {
        let code = |architecture, bound| Form { image: &IMAGE, bound, site: None }.embedded(architecture);
        assert_eq!([code(90, 5), code(89, 5), code(90, 4)], [Some(&b"code"[..]), None, None]);
    }
}

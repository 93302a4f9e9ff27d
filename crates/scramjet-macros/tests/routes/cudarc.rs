//! A program that depends on cudarc itself, and makes its own choices for it.

use crate::project::{Project, repository};
use std::fs;
use std::os::unix::fs::PermissionsExt;

#[test]
fn the_manifest_of_the_guide_takes_another_cuda_version_and_links_to_the_driver() {
    let guide = fs::read_to_string(repository().join("docs/interop.md")).unwrap();
    let (_, dependencies) = guide.split_once("```toml\n[dependencies]\n").unwrap();
    let (dependencies, _) = dependencies.split_once("```").unwrap();
    let path = format!("path = {:?}", repository());
    let project = Project::with_dependencies("own_cudarc", &dependencies.replace("git = \"URL\"", &path));
    let source = "const _: () = assert!(cudarc::driver::sys::CUDA_VERSION == 13000);
        pub fn policy(stream: std::sync::Arc<cudarc::driver::CudaStream>) -> scramjet::Result<scramjet::Cuda> {
            scramjet::Cuda::from_cudarc_stream(stream)
        }";
    project.write("src/lib.rs", source).cargo("check").succeeds();
}

#[test]
fn a_default_that_overrides_the_version_of_nvcc_is_a_warning() {
    let own =
        r#"cudarc = { version = "0.19", default-features = false, features = ["cuda-version-from-build-system"] }"#;
    for (name, more, release, warns) in
        [("overridden", own, "13.0", true), ("agreeing", own, "12.2", false), ("no_other_user", "", "99.9", false)]
    {
        let mut project = Project::new(name, more);
        project.write("src/lib.rs", "scramjet::kernels!();");
        project.write("nvcc", &format!("#!/bin/sh\necho 'Cuda compilation tools, release {release}, V{release}.1'\n"));
        fs::set_permissions(project.root.join("nvcc"), fs::Permissions::from_mode(0o755)).unwrap();
        let path = format!("{}:{}", project.root.display(), std::env::var("PATH").unwrap());
        let outcome = project.set("PATH", &path).cargo("check");
        if warns {
            outcome.succeeds().says("builds cudarc for CUDA 12.2, for `overridden` too, although `nvcc` is 13.0");
        } else {
            outcome.succeeds().does_not_say("builds cudarc for");
        }
    }
}

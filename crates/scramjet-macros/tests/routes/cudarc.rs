//! A program that depends on cudarc itself, and makes its own choices for it.

use crate::project::{Project, repository};
use std::fs;

#[test]
fn the_manifest_of_the_guide_takes_another_cuda_version_and_links_to_the_driver() {
    let guide = fs::read_to_string(repository().join("docs/interop.md")).unwrap();
    let (_, dependencies) = guide.split_once("```toml\n[dependencies]\n").unwrap();
    let (dependencies, _) = dependencies.split_once("```").unwrap();
    let path = format!("path = {:?}", repository().join("crates/scramjet"));
    let project = Project::with_dependencies("own_cudarc", &dependencies.replace("git = \"URL\"", &path));
    let source = "const _: () = assert!(cudarc::driver::sys::CUDA_VERSION == 13000);
        pub fn policy(stream: std::sync::Arc<cudarc::driver::CudaStream>) -> scramjet::Result<scramjet::Cuda> {
            scramjet::Cuda::from_cudarc_stream(stream)
        }";
    project.write("src/lib.rs", source).cargo("check").succeeds();
}

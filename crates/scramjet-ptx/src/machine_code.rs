//! Machine code for the GPUs that the user names, from the CUDA toolkit's `ptxas`.
//!
//! A program uses it if the architecture and the bound are those that it would have compiled the PTX for.

use crate::cache::Cache;
use crate::codegen::WAIT;
use crate::job::{Image, Job, MachineCode};
use crate::{llvm, parallel};
use std::fs;
use std::process::Command;

/// The first architecture whose launches overlap.
const HOPPER: u32 = 90;
/// The architectures whose multiprocessors do not have 1,536 threads.
const OTHER_THREADS: [(u32, u64); 5] = [(75, 1024), (80, 2048), (90, 2048), (100, 2048), (103, 2048)];
/// The bounds of a kernel that leaves the size of its blocks to the launch.
const OPEN_BOUNDS: [u64; 3] = [256, 512, 1024];

/// Gives each image its code for the job's GPUs.
pub fn add(job: &Job, images: &mut [Image]) -> Result<(), String> {
    let names = job.gpus.split(',').map(str::trim).filter(|name| !name.is_empty());
    let architectures = names.map(architecture).collect::<Result<Vec<_>, _>>()?;
    if architectures.is_empty() {
        return Ok(());
    }
    let cache = Cache::open(job.cache.join("cubin"), &ptxas(&["--version"])?);
    let codes = parallel::map(images, |image| {
        let codes = architectures.iter().map(|&architecture| assemble_all(image, architecture, &cache));
        codes.collect::<Result<Vec<_>, _>>()
    });
    for (image, codes) in images.iter_mut().zip(codes) {
        image.machine_code = codes?.into_iter().flatten().collect();
    }
    Ok(())
}

fn architecture(name: &str) -> Result<u32, String> {
    let number = name.strip_prefix("sm_").and_then(|number| number.parse().ok()).filter(|&number| number >= 75);
    number.ok_or_else(|| format!("SCRAMJET_GPUS has {name:?}, but must list architectures from sm_75 on: sm_80,sm_90"))
}

/// The code for each bound that a program may ask for.
fn assemble_all(image: &Image, architecture: u32, cache: &Cache) -> Result<Vec<MachineCode>, String> {
    let threads = OTHER_THREADS.iter().find(|known| known.0 == architecture).map_or(1536, |known| known.1);
    let bounds = match threads.checked_div(image.threads).map(|fitting| image.resident_blocks.min(fitting.max(1))) {
        _ if image.ptx.is_empty() => Vec::new(),
        None => OPEN_BOUNDS.into(),
        // A program gives a kernel that can panic one block fewer, if it would spill.
        Some(blocks) if blocks > 2 && !image.sites.is_empty() => vec![blocks, blocks - 1],
        Some(blocks) => vec![blocks],
    };
    let code = |bound| Ok(MachineCode { architecture, bound, cubin: assemble(image, architecture, bound, cache)? });
    bounds.into_iter().map(code).collect()
}

fn assemble(image: &Image, architecture: u32, bound: u64, cache: &Cache) -> Result<Vec<u8>, String> {
    let (directive, asked) =
        if image.threads == 0 { (".maxntid", 1024) } else { (".minnctapersm", image.resident_blocks) };
    let mut ptx = image.ptx.replacen(&format!("{directive} {asked}"), &format!("{directive} {bound}"), 1);
    if architecture >= HOPPER {
        ptx = ptx.replacen(".target sm_75", ".target sm_90", 1).replacen(&format!("// {WAIT}"), WAIT, 1);
    }
    let target = format!("--gpu-name=sm_{architecture}");
    let key = llvm::hash(&[cache.salt().as_bytes(), target.as_bytes(), ptx.as_bytes()]);
    if let Some(cubin) = cache.read(&key) {
        return Ok(cubin);
    }
    let [input, output] = ["ptx", "cubin"].map(|kind| cache.draft(&format!("{key}.{kind}")));
    let failed = |error| format!("cannot pass a kernel through {}: {error}", input.display());
    fs::write(&input, ptx).map_err(failed)?;
    let assembled = ptxas(&[&target, &input.to_string_lossy(), "--output-file", &output.to_string_lossy()]);
    let cubin = assembled.and_then(|_| fs::read(&output).map_err(failed));
    _ = (fs::remove_file(&input), fs::remove_file(&output));
    cubin.inspect(|cubin| cache.write(&key, cubin))
}

/// What `ptxas` prints.
fn ptxas(arguments: &[&str]) -> Result<String, String> {
    let output = Command::new("ptxas").args(arguments).output().map_err(|error| {
        format!("SCRAMJET_GPUS asks for machine code, but `ptxas` cannot be run ({error}): put it on the PATH")
    })?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into())
    } else {
        Err(format!("`ptxas` failed for a GPU of SCRAMJET_GPUS: {}", String::from_utf8_lossy(&output.stderr).trim()))
    }
}

//! A stand-in for `libcuda.so.1`, which `main.rs` builds with `rustc`. It has no memory and runs no kernels.
//!
//! `MOCK` holds settings such as `gpus=0 init=100`. A function declares only the arguments that it reads.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::Mutex;

const RELAXED: u32 = 2;

static CALLS: Mutex<String> = Mutex::new(String::new());
static CAPTURING: AtomicU32 = AtomicU32::new(0);
static CAPTURE_MODE: AtomicU32 = AtomicU32::new(0);

fn setting(name: &str, default: u32) -> u32 {
    let settings = std::env::var("MOCK").unwrap();
    settings.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')?.parse().ok()).unwrap_or(default)
}

/// Records a call that a capture forbids on any stream, with a `!` if it would have spoilt one.
fn record(call: &str) -> u32 {
    let spoils = CAPTURING.load(SeqCst) != 0 && CAPTURE_MODE.load(SeqCst) != RELAXED;
    CALLS.lock().unwrap().push_str(&format!("{call}{} ", if spoils { "!" } else { "" }));
    0
}

fn give<T>(out: &mut T, value: T) -> u32 {
    *out = value;
    0
}

macro_rules! exports {
    ($($name:ident($($argument:ident: $Type:ty),*) => $result:expr;)*) => {
        $(#[no_mangle] extern "C" fn $name($($argument: $Type),*) -> u32 { $result })*
    };
}

exports! {
    take_calls(out: &mut [u8; 256]) => {
        let calls = std::mem::take(&mut *CALLS.lock().unwrap());
        out[..calls.len()].copy_from_slice(calls.as_bytes());
        calls.len() as u32
    };
    set_capturing(stream: u32) => CAPTURING.swap(stream, SeqCst);

    cuDriverGetVersion(version: &mut u32) => give(version, setting("version", 13000));
    cuInit() => setting("init", 0);
    cuDeviceGetCount(count: &mut u32) => give(count, setting("gpus", 1));
    cuDeviceGet() => 0;
    cuDeviceGetName() => 0;
    cuDeviceTotalMem_v2(bytes: &mut usize) => give(bytes, 1 << 30);
    cuDeviceGetAttribute(value: &mut u32, attribute: u32) => give(value, match attribute {
        75 | 76 => setting("capability", 8),
        115 => setting("pools", 1),
        _ => 1,
    });
    cuDevicePrimaryCtxRetain() => 0;
    cuCtxGetCurrent() => 0;

    cuStreamCreate(stream: &mut usize) => {
        static STREAMS: AtomicU32 = AtomicU32::new(0x100);
        give(stream, STREAMS.fetch_add(1, SeqCst) as usize)
    };
    cuStreamDestroy_v2() => 0;
    cuStreamSynchronize() => record("wait") + setting("wait", 0);
    cuStreamIsCapturing(stream: usize, status: &mut u32) => give(status, (stream as u32 == CAPTURING.load(SeqCst)).into());
    cuThreadExchangeStreamCaptureMode(mode: &mut u32) => give(mode, CAPTURE_MODE.swap(*mode, SeqCst));

    cuMemAlloc_v2(address: &mut u64) => give(address, 0x1000) + record("alloc");
    cuMemFree_v2() => record("free");
    cuMemPoolCreate() => record("create_pool");
    cuMemPoolSetAttribute() => 0;
    cuMemPoolTrimTo(_pool: usize, bytes: usize) => record(&format!("trim_to_{bytes}"));
    cuMemPoolDestroy() => record("destroy_pool");
    cuMemAllocFromPoolAsync(address: &mut u64) => give(address, 0x1000) + record("alloc_async");
    cuMemFreeAsync() => record("free_async");
}

//! A row of launches as a CUDA graph, which costs the host one launch, and the GPU less between its kernels.

use super::launch::Setting;
use super::{Entered, Function, Gpu, Launch, Stream, sys};
use crate::Result;
use scramjet_kernels::entry::Geometry;
use std::ffi::{CStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr;

const ACTION: &str = "build a graph";
const ONE_THREAD: Geometry = Geometry { blocks: [1; 3], threads: [1; 3], shared_bytes: 0 };

/// It ends a turn of a loop, and asks for another unless the stop word is set. The driver supplies the function.
const TURN_PTX: &CStr = c"
.version 8.1
.target sm_75
.address_size 64
.extern .func cudaGraphSetConditional(.param .b64 handle, .param .b32 value);
.visible .entry turn(.param .u64 stop_word, .param .u64 condition) {
    .reg .u64 address, handle;
    .reg .u32 word;
    ld.param.u64 address, [stop_word];
    ld.param.u64 handle, [condition];
    ld.volatile.global.u32 word, [address];
    set.eq.u32.u32 word, word, 0;
    and.b32 word, word, 1;
    {
        .param .b64 first;
        .param .b32 second;
        st.param.b64 [first], handle;
        st.param.b32 [second], word;
        call.uni cudaGraphSetConditional, (first, second);
    }
    ret;
}";

pub struct Graph {
    gpu: &'static Gpu,
    /// The nodes belong to this one, so it is kept.
    template: sys::CUgraph,
    executable: sys::CUgraphExec,
    nodes: Vec<Node>,
}

// SAFETY: any thread may use a graph, one at a time.
unsafe impl Send for Graph {}

/// A node, and the launch that it stands for now.
struct Node {
    handle: sys::CUgraphNode,
    function: &'static Function,
    geometry: Geometry,
    kernel: Vec<MaybeUninit<u8>>,
    setting: Setting,
}

/// How a graph is built.
#[derive(Clone, Copy)]
pub struct Form {
    /// Whether a kernel is set up while the one before it runs. Each must then have been loaded to wait for that one.
    pub overlaps: bool,
    /// A word in device memory. If there is one, the row runs over and over until that is not 0.
    pub repeats_until: Option<*mut u32>,
}

impl Graph {
    pub fn new(inside: &Entered, launches: &[Launch], form: Form) -> Result<Self> {
        let gpu = inside.gpu;
        let mut graph = Self { gpu, template: ptr::null_mut(), executable: ptr::null_mut(), nodes: Vec::new() };
        // SAFETY: the context is current, each handle is of this graph, and the driver copies all parameters.
        unsafe {
            gpu.check(sys::cuGraphCreate(&mut graph.template, 0), ACTION)?;
            let looped = form.repeats_until.map(|_| graph.add_loop()).transpose()?;
            let body = looped.map_or(graph.template, |(body, _)| body);
            for launch @ &Launch { function, geometry, kernel, setting } in launches {
                let handle = launch.describe(|kernel| graph.add_kernel(body, kernel, form.overlaps))?;
                graph.nodes.push(Node { handle, function, geometry, kernel: kernel.to_vec(), setting });
            }
            if let Some(((_, mut condition), mut stop_word)) = looped.zip(form.repeats_until) {
                let turn = inside.plain_function(&gpu.turn_kernel, TURN_PTX, c"turn")?;
                let mut parameters = [(&raw mut stop_word).cast(), (&raw mut condition).cast()];
                graph.add_kernel(body, &sys::CUDA_KERNEL_NODE_PARAMS::new(turn, ONE_THREAD, &mut parameters), false)?;
            }
            gpu.check(sys::cuGraphInstantiateWithFlags(&mut graph.executable, graph.template, 0), ACTION)?;
        }
        Ok(graph)
    }

    /// Adds a loop that runs at least once. Gives its body, and the handle of its condition.
    ///
    /// # Safety
    /// The context is current.
    unsafe fn add_loop(&self) -> Result<(sys::CUgraph, u64)> {
        let (gpu, mut handle, mut node) = (self.gpu, 0, ptr::null_mut());
        // SAFETY: the caller's promise. The driver sets `bodies` to an array of one graph, which the node owns.
        unsafe {
            let flags = sys::CU_GRAPH_COND_ASSIGN_DEFAULT;
            gpu.check(sys::cuGraphConditionalHandleCreate(&mut handle, self.template, gpu.context, 1, flags), ACTION)?;
            let mut parameters = sys::CUgraphNodeParams::of_while(handle, gpu.context);
            let code = sys::cuGraphAddNode_v2(&mut node, self.template, ptr::null(), ptr::null(), 0, &mut parameters);
            gpu.check(code, ACTION).map(|()| (*parameters.bodies, handle))
        }
    }

    /// Adds a kernel after the last of the nodes.
    ///
    /// # Safety
    /// The context is current, and the nodes so far are in `body`.
    unsafe fn add_kernel(
        &self,
        body: sys::CUgraph,
        kernel: &sys::CUDA_KERNEL_NODE_PARAMS,
        overlaps: bool,
    ) -> Result<sys::CUgraphNode> {
        let (mut node, before) = (ptr::null_mut(), self.nodes.last().map(|last| &raw const last.handle));
        let plain = before.filter(|_| !overlaps);
        // SAFETY: the caller's promise, and each array has the length that goes with it.
        unsafe {
            let (edges, count) = (plain.unwrap_or(ptr::null()), plain.iter().len());
            self.gpu.check(sys::cuGraphAddKernelNode_v2(&mut node, body, edges, count, kernel), ACTION)?;
            if let Some(before) = before.filter(|_| overlaps) {
                self.gpu
                    .check(sys::cuGraphAddDependencies_v2(body, before, &node, &sys::PROGRAMMATIC_EDGE, 1), ACTION)?;
            }
        }
        Ok(node)
    }

    /// Whether it is a graph of these kernels.
    pub fn fits(&self, launches: &[Launch]) -> bool {
        let is_same = |(node, launch): (&Node, &Launch)| ptr::eq(node.function, launch.function);
        self.nodes.len() == launches.len() && self.nodes.iter().zip(launches).all(is_same)
    }

    /// Gives it the grids and parameters of launches that it [`fits`](Self::fits). Those on their way keep their own.
    pub fn update(&mut self, _: &Entered, launches: &[Launch]) -> Result<()> {
        for (node, launch) in self.nodes.iter_mut().zip(launches) {
            if (node.geometry, node.setting) != (launch.geometry, launch.setting)
                || !are_same(&node.kernel, launch.kernel)
            {
                // SAFETY: the node is of this graph, and the driver copies the parameters.
                let set = |kernel: &_| unsafe {
                    sys::cuGraphExecKernelNodeSetParams_v2(self.executable, node.handle, kernel)
                };
                self.gpu.check(launch.describe(set), "update a graph")?;
                (node.geometry, node.setting) = (launch.geometry, launch.setting);
                node.kernel.copy_from_slice(launch.kernel);
            }
        }
        Ok(())
    }

    /// # Safety
    /// As for [`Stream::launch`], for each launch in its turn.
    pub unsafe fn launch(&self, _: &Entered, stream: &Stream) -> Result<()> {
        // SAFETY: the caller's promise.
        self.gpu.check(unsafe { sys::cuGraphLaunch(self.executable, stream.handle) }, "launch a graph")
    }
}

/// Padding may make two equal values seem to differ, which costs only time.
fn are_same(a: &[MaybeUninit<u8>], b: &[MaybeUninit<u8>]) -> bool {
    unsafe extern "C" {
        fn memcmp(a: *const c_void, b: *const c_void, len: usize) -> c_int;
    }
    // The compiler must not see which function reads the bytes, since some may not be initialised.
    let compare = std::hint::black_box(memcmp as unsafe extern "C" fn(_, _, _) -> _);
    // SAFETY: both have that many bytes.
    a.len() == b.len() && unsafe { compare(a.as_ptr().cast(), b.as_ptr().cast(), a.len()) } == 0
}

impl Drop for Graph {
    fn drop(&mut self) {
        if let Ok(_inside) = self.gpu.enter_to_release() {
            // SAFETY: nothing else has the handles. The driver lets launches that are on their way finish.
            unsafe {
                if !self.executable.is_null() {
                    sys::cuGraphExecDestroy(self.executable);
                }
                if !self.template.is_null() {
                    sys::cuGraphDestroy(self.template);
                }
            }
        }
    }
}

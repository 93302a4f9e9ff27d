; The device body of each function that `scramjet_kernels::thread::intrinsics` declares.
;
; To add one, declare it there and define it here. A `bool` is `i1` and a `usize` is `i64`. LLVM's own intrinsics need
; no declaration. Inline PTX is allowed; mark it `convergent` if threads must reach it together. The lowering itself
; supplies `scramjet_describe`, `scramjet_place` and `scramjet_fixed_shared`. The last few here are only for the stand-in
; for `cuda_std`, in `scramjet-macros`.

@scramjet_shared_memory = external addrspace(3) global [0 x i8], align 128
; As many words as `intrinsics::LOCKS`.
@scramjet_lock_table = internal addrspace(1) global [16384 x i32] zeroinitializer, align 128

; To LLVM the index is read from state that a barrier may change. It would otherwise compute every address and mask that
; depends on the index before a kernel's main loop, and hold them all in registers.
define i32 @scramjet_thread() {
  %index = call range(i32 0, 1024) i32 asm "mov.u32 $0, %tid.x;", "=r"() nounwind willreturn memory(inaccessiblemem: read)
  ret i32 %index
}

define i32 @scramjet_block() {
  %index = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  ret i32 %index
}

define i32 @scramjet_blocks() {
  %count = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  ret i32 %count
}

define ptr @scramjet_shared() {
  ret ptr addrspacecast (ptr addrspace(3) @scramjet_shared_memory to ptr)
}

define i32 @scramjet_shared_bytes() {
  %bytes = call i32 asm "mov.u32 $0, %dynamic_smem_size;", "=r"() nounwind willreturn memory(none)
  ret i32 %bytes
}

define internal i32 @scramjet.along(i32 %axis, i32 %x, i32 %y, i32 %z) {
  %is_x = icmp eq i32 %axis, 0
  %is_y = icmp eq i32 %axis, 1
  %later = select i1 %is_y, i32 %y, i32 %z
  %chosen = select i1 %is_x, i32 %x, i32 %later
  ret i32 %chosen
}

; Where a kernel has checked the size of its block, LLVM then knows that of each index.
define i32 @scramjet_thread_along(i32 %axis) {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %chosen = call i32 @scramjet.along(i32 %axis, i32 %x, i32 %y, i32 %z)
  %size = call i32 @scramjet_threads_along(i32 %axis)
  %is_inside = icmp ult i32 %chosen, %size
  call void @llvm.assume(i1 %is_inside)
  ret i32 %chosen
}

define i32 @scramjet_threads_along(i32 %axis) {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.ntid.z()
  %chosen = call i32 @scramjet.along(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i32 %chosen
}

define i32 @scramjet_block_along(i32 %axis) {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.z()
  %chosen = call i32 @scramjet.along(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i32 %chosen
}

define i32 @scramjet_blocks_along(i32 %axis) {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z()
  %chosen = call i32 @scramjet.along(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i32 %chosen
}

; It is `scramjet_thread` in a kernel whose launch chooses the size of a block.
define i32 @scramjet_flat_thread() {
  %x = call i32 @scramjet_thread_along(i32 0)
  %y = call i32 @scramjet_thread_along(i32 1)
  %z = call i32 @scramjet_thread_along(i32 2)
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %height = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %planes = mul i32 %z, %height
  %row = add i32 %planes, %y
  %rows = mul i32 %row, %width
  %sum = add i32 %rows, %x
  %index = and i32 %sum, 1023
  ret i32 %index
}

define void @scramjet_note(i32 %event, ptr %address, ptr %site) {
  ret void
}

define ptr @scramjet_locks() {
  ret ptr addrspacecast (ptr addrspace(1) @scramjet_lock_table to ptr)
}

define i32 @scramjet_freeze(i32 %word) {
  %fixed = freeze i32 %word
  ret i32 %fixed
}

define i64 @scramjet_origin(ptr %location) {
  %code = ptrtoint ptr %location to i64
  ret i64 %code
}

declare void @scramjet.panic(ptr) cold noreturn nounwind nomerge

define void @scramjet_blame(i64 %origin) {
  %location = inttoptr i64 %origin to ptr
  call void @scramjet.panic(ptr %location)
  unreachable
}

define i32 @scramjet_opaque(i32 %word) {
  %same = call i32 asm "mov.b32 $0, $1;", "=r,r"(i32 %word) nounwind willreturn memory(none)
  ret i32 %same
}

define i1 @scramjet_opaque_flag(i1 %flag) {
  %same = call i1 asm "mov.pred $0, $1;", "=b,b"(i1 %flag) nounwind willreturn memory(none)
  ret i1 %same
}

define ptr @scramjet_opaque_address(ptr %address) {
  %global = addrspacecast ptr %address to ptr addrspace(1)
  %same = call ptr addrspace(1) asm "mov.b64 $0, $1;", "=l,l"(ptr addrspace(1) %global) nounwind willreturn memory(none)
  %generic = addrspacecast ptr addrspace(1) %same to ptr
  ret ptr %generic
}

define i32 @scramjet_invert_if(i32 %word, i1 %flag) {
  %result = call i32 asm "@$2 not.b32 $0, $0;", "=r,0,b"(i32 %word, i1 %flag) nounwind willreturn memory(none)
  ret i32 %result
}

define i32 @scramjet_or_3(i32 %a, i32 %b, i32 %c) {
  %any = call i32 asm "lop3.b32 $0, $1, $2, $3, 0xfe;", "=r,r,r,r"(i32 %a, i32 %b, i32 %c) nounwind willreturn memory(none)
  ret i32 %any
}

define float @scramjet_approx_rsqrt(float %x) {
  %y = call float asm "rsqrt.approx.ftz.f32 $0, $1;", "=f,f"(float %x) nounwind willreturn memory(none)
  ret float %y
}

define float @scramjet_approx_exp2(float %x) {
  %y = call float asm "ex2.approx.ftz.f32 $0, $1;", "=f,f"(float %x) nounwind willreturn memory(none)
  ret float %y
}

define float @scramjet_approx_log2(float %x) {
  %y = call float asm "lg2.approx.ftz.f32 $0, $1;", "=f,f"(float %x) nounwind willreturn memory(none)
  ret float %y
}

; The barriers are not `.aligned`: rustc may copy one into two branches before LLVM knows that it is convergent.
define void @scramjet_barrier() {
  call void @llvm.nvvm.barrier.cta.sync.all(i32 0)
  ret void
}

define i1 @scramjet_barrier_any(i1 %flag) {
  %any = call i1 @llvm.nvvm.barrier.cta.red.or.all(i32 0, i1 %flag)
  ret i1 %any
}

define void @scramjet_warp_barrier() {
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  ret void
}

define i32 @scramjet_shuffle(i32 %word, i32 %from) {
  %other = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %word, i32 %from, i32 31)
  ret i32 %other
}

define i32 @scramjet_shuffle_up(i32 %word, i32 %delta) {
  %other = call i32 @llvm.nvvm.shfl.sync.up.i32(i32 -1, i32 %word, i32 %delta, i32 0)
  ret i32 %other
}

define i32 @scramjet_shuffle_down(i32 %word, i32 %delta) {
  %other = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %word, i32 %delta, i32 31)
  ret i32 %other
}

define i32 @scramjet_ballot(i1 %flag) {
  %lanes = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %flag)
  ret i32 %lanes
}

define i32 @scramjet_load_u32(ptr %from) {
  %global = addrspacecast ptr %from to ptr addrspace(1)
  %value = load atomic i32, ptr addrspace(1) %global syncscope("device") monotonic, align 4
  ret i32 %value
}

define i64 @scramjet_load_u64(ptr %from) {
  %global = addrspacecast ptr %from to ptr addrspace(1)
  %value = load atomic i64, ptr addrspace(1) %global syncscope("device") monotonic, align 8
  ret i64 %value
}

define void @scramjet_store_u32(ptr %to, i32 %value) {
  %global = addrspacecast ptr %to to ptr addrspace(1)
  store atomic i32 %value, ptr addrspace(1) %global syncscope("device") monotonic, align 4
  ret void
}

define void @scramjet_store_u64(ptr %to, i64 %value) {
  %global = addrspacecast ptr %to to ptr addrspace(1)
  store atomic i64 %value, ptr addrspace(1) %global syncscope("device") monotonic, align 8
  ret void
}

; LLVM leaves out `.relaxed.gpu` on these, which is what PTX takes an `atom` to mean. Where the result is unused,
; ptxas makes it a reduction.
define i32 @scramjet_add_u32(ptr %to, i32 %value) {
  %global = addrspacecast ptr %to to ptr addrspace(1)
  %old = atomicrmw add ptr addrspace(1) %global, i32 %value syncscope("device") monotonic, align 4
  ret i32 %old
}

define i64 @scramjet_add_u64(ptr %to, i64 %value) {
  %global = addrspacecast ptr %to to ptr addrspace(1)
  %old = atomicrmw add ptr addrspace(1) %global, i64 %value syncscope("device") monotonic, align 8
  ret i64 %old
}

; Not `atomicrmw`, which LLVM may turn into a loop to keep subnormal numbers.
define float @scramjet_add_f32(ptr %to, float %value) {
  %global = addrspacecast ptr %to to ptr addrspace(1)
  %old = call float asm sideeffect "atom.relaxed.gpu.global.add.f32 $0, [$1], $2;", "=f,l,f"(ptr addrspace(1) %global, float %value) nounwind willreturn memory(argmem: readwrite)
  ret float %old
}

define double @scramjet_add_f64(ptr %to, double %value) {
  %global = addrspacecast ptr %to to ptr addrspace(1)
  %old = atomicrmw fadd ptr addrspace(1) %global, double %value syncscope("device") monotonic, align 8
  ret double %old
}

; ptxas makes one `add` of a warp's, and shares out the answer at once. It leaves an `inc` alone.
define i32 @scramjet_take_ticket(ptr %counter) {
  %global = addrspacecast ptr %counter to ptr addrspace(1)
  %old = atomicrmw uinc_wrap ptr addrspace(1) %global, i32 -2 syncscope("device") monotonic, align 4
  ret i32 %old
}

define i64 @scramjet_max_u64(ptr %to, i64 %value) {
  %global = addrspacecast ptr %to to ptr addrspace(1)
  %old = atomicrmw umax ptr addrspace(1) %global, i64 %value syncscope("device") monotonic, align 8
  ret i64 %old
}

define i32 @scramjet_shared_add(ptr %to, i32 %value) {
  %shared = addrspacecast ptr %to to ptr addrspace(3)
  %old = atomicrmw add ptr addrspace(3) %shared, i32 %value syncscope("block") monotonic, align 4
  ret i32 %old
}

define i32 @scramjet_shared_or(ptr %to, i32 %bits) {
  %shared = addrspacecast ptr %to to ptr addrspace(3)
  %old = atomicrmw or ptr addrspace(3) %shared, i32 %bits syncscope("block") monotonic, align 4
  ret i32 %old
}

define void @scramjet_fence() {
  fence syncscope("device") acq_rel
  ret void
}

define void @scramjet_pause(i32 %nanoseconds) {
  call void @llvm.nvvm.nanosleep(i32 %nanoseconds)
  ret void
}

; One load and one store, which `codegen/wide.rs` hides from the optimiser for a while.
declare <4 x i32> @scramjet.load_16(ptr captures(none)) nounwind nosync willreturn memory(argmem: read)
declare void @scramjet.store_16(ptr captures(none), <4 x i32>) nounwind nosync willreturn memory(argmem: write)

define void @scramjet_copy_16(ptr %to, ptr %from) {
  %words = call <4 x i32> @scramjet.load_16(ptr %from)
  call void @scramjet.store_16(ptr %to, <4 x i32> %words)
  ret void
}

; Not LLVM's intrinsic, which needs sm_90.
define void @scramjet_prefetch(ptr %address) {
  %global = addrspacecast ptr %address to ptr addrspace(1)
  call void asm sideeffect "prefetch.global.L2 [$0];", "l"(ptr addrspace(1) %global) memory(inaccessiblemem: readwrite)
  ret void
}

define void @scramjet_only_on_gpu() {
  ret void
}

define i32 @scramjet_barrier_count(i1 %flag) {
  %count = call i32 @llvm.nvvm.barrier.cta.red.popc.all(i32 0, i1 %flag)
  ret i32 %count
}

; Not LLVM's intrinsic, before which `codegen/stopping.rs` would put a vote of all lanes.
define void @scramjet_barrier_of_lanes(i32 %lanes) {
  call void asm sideeffect "bar.warp.sync $0;", "r,~{memory}"(i32 %lanes) convergent nounwind
  ret void
}

define i64 @scramjet_clock() {
  %cycles = call i64 @llvm.nvvm.read.ptx.sreg.clock64()
  ret i64 %cycles
}

; In device memory or in shared memory.
define float @scramjet_add_anywhere_f32(ptr %to, float %value) {
  %old = call float asm sideeffect "atom.relaxed.gpu.add.f32 $0, [$1], $2;", "=f,l,f"(ptr %to, float %value) nounwind willreturn memory(argmem: readwrite)
  ret float %old
}

define double @scramjet_add_anywhere_f64(ptr %to, double %value) {
  %old = atomicrmw fadd ptr %to, double %value syncscope("device") monotonic, align 8
  ret double %old
}

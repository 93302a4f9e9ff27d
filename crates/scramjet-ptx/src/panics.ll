; The two ends of a panic. `%slot` is the address of 64 bits of mapped host memory.

; The other threads go on, and the store is visible once the kernel has finished.
define void @scramjet.stop_thread(i64 %slot, ptr %site) alwaysinline convergent {
  %word = inttoptr i64 %slot to ptr addrspace(1)
  %code = ptrtoint ptr %site to i64
  store volatile i64 %code, ptr addrspace(1) %word
  call void @llvm.nvvm.exit()
  ret void
}

; Other threads may be waiting for this one. A trap stops them all, but need not finish the stores in flight.
define void @scramjet.stop_grid(i64 %slot, ptr %site) alwaysinline {
  %word = inttoptr i64 %slot to ptr addrspace(1)
  %code = ptrtoint ptr %site to i64
  store volatile i64 %code, ptr addrspace(1) %word
  fence seq_cst
  call void @llvm.trap()
  ret void
}

; What `codegen/stopping.rs` adds to a kernel.
;
; `%slot` is the address of 64 bits of mapped host memory. `%stop` is that of the stop word, in device memory, but for
; its low byte. Seven bits of that are the call's mark, which a panic puts in the word. The lowest bit says whether an
; earlier kernel of the call could have done so.

define ptr addrspace(1) @scramjet.stop_word(i64 %stop) alwaysinline {
  %address = and i64 %stop, -256
  %word = inttoptr i64 %address to ptr addrspace(1)
  ret ptr addrspace(1) %word
}

define i32 @scramjet.mark(i64 %stop) alwaysinline {
  %low = trunc i64 %stop to i32
  %mark = and i32 %low, 254
  ret i32 %mark
}

; The trap is never reached, since the size of shared memory is not negative, but ptxas cannot know that. It takes a
; branch to a trap to be rare. It takes one to a plain exit to be as likely as not, so that the code after a few bounds
; checks seems hardly ever to run, and it spills that code's registers.
define void @scramjet.exit() alwaysinline convergent {
  call void asm sideeffect "{ .reg .s32 size; .reg .pred always; mov.u32 size, %dynamic_smem_size; setp.ge.s32 always, size, 0; @always exit; trap; }", ""() convergent nounwind
  ret void
}

; Exits if it is `asked` to look at the stop word, and that is set. So a false alarm costs only time.
define void @scramjet.exit_if_stopped(i64 %stop, i1 %asked) alwaysinline convergent {
  br i1 %asked, label %look, label %go_on, !prof !{!"branch_weights", i32 1, i32 1000}
look:
  %word = call ptr addrspace(1) @scramjet.stop_word(i64 %stop)
  %mark = call i32 @scramjet.mark(i64 %stop)
  %value = load atomic i32, ptr addrspace(1) %word syncscope("device") monotonic, align 4
  %failed = icmp eq i32 %value, %mark
  br i1 %failed, label %leave, label %go_on
leave:
  call void @scramjet.exit()
  unreachable
go_on:
  ret void
}

; The fence lets whoever finds this thread gone see the mark too.
define void @scramjet.stop_thread(i64 %slot, i64 %stop, ptr %site) alwaysinline convergent {
  %report = inttoptr i64 %slot to ptr addrspace(1)
  %code = ptrtoint ptr %site to i64
  store volatile i64 %code, ptr addrspace(1) %report
  %word = call ptr addrspace(1) @scramjet.stop_word(i64 %stop)
  %mark = call i32 @scramjet.mark(i64 %stop)
  store atomic i32 %mark, ptr addrspace(1) %word syncscope("device") monotonic, align 4
  fence syncscope("device") acq_rel
  call void @scramjet.exit()
  ret void
}

; The store that matters was made by an earlier launch, so the word may stay in the nearest cache for all blocks.
; A panic of this launch may set it meanwhile, so the lanes vote, and a warp leaves whole or not at all.
define void @scramjet.check_call(i64 %stop) alwaysinline convergent {
  %bit = and i64 %stop, 1
  %asks = icmp ne i64 %bit, 0
  br i1 %asks, label %look, label %go_on
look:
  %word = call ptr addrspace(1) @scramjet.stop_word(i64 %stop)
  %mark = call i32 @scramjet.mark(i64 %stop)
  %value = call i32 asm sideeffect "ld.global.L1::evict_last.b32 $0, [$1];", "=r,l"(ptr addrspace(1) %word) nounwind
  %failed = icmp eq i32 %value, %mark
  %any = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %failed)
  br i1 %any, label %leave, label %go_on
leave:
  call void @llvm.nvvm.exit()
  unreachable
go_on:
  ret void
}

; A vote waits for the lanes that have not exited, and the others count as no.
define void @scramjet.check_warp(i64 %stop) alwaysinline convergent {
  %lanes = call i32 asm sideeffect "vote.sync.ballot.b32 $0, 1, -1;", "=r"() convergent nounwind memory(inaccessiblemem: readwrite)
  %gone = icmp ne i32 %lanes, -1
  call void @scramjet.exit_if_stopped(i64 %stop, i1 %gone)
  ret void
}

; A barrier likewise waits for the threads that have not exited. This one counts them. Without `.aligned`, ptxas gives
; it a second copy for warps that arrive in parts, which synccheck reports as divergence.
define void @scramjet.check_block(i64 %stop, i32 %threads) alwaysinline convergent {
  %count = call i32 asm sideeffect "barrier.red.popc.aligned.u32 $0, 0, 1;", "=r,~{memory}"() convergent nounwind
  %gone = icmp ne i32 %count, %threads
  call void @scramjet.exit_if_stopped(i64 %stop, i1 %gone)
  ret void
}

; The same for a user's own kernel. There rustc may well have copied a barrier into two branches, so it is not `.aligned`.
define void @scramjet.check_any_block(i64 %stop) alwaysinline convergent {
  %count = call i32 asm sideeffect "barrier.red.popc.u32 $0, 0, 1;", "=r,~{memory}"() convergent nounwind
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.ntid.z()
  %plane = mul i32 %x, %y
  %threads = mul i32 %plane, %z
  %gone = icmp ne i32 %count, %threads
  call void @scramjet.exit_if_stopped(i64 %stop, i1 %gone)
  ret void
}

; A look takes as long as the poll that it would delay, so it is made about one time in sixteen, by a hash of the clock.
define void @scramjet.check_grid(i64 %stop) alwaysinline convergent {
  %clock = call i32 @llvm.nvvm.read.ptx.sreg.clock()
  %hash = mul i32 %clock, u0x9e3779b1
  %due = icmp ult i32 %hash, u0x10000000
  call void @scramjet.exit_if_stopped(i64 %stop, i1 %due)
  ret void
}

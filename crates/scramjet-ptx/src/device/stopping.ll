; What `device/stopping.rs` adds to a kernel.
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

define void @scramjet.stop_thread(i64 %slot, i64 %stop, ptr %site) alwaysinline convergent {
  %report = inttoptr i64 %slot to ptr addrspace(1)
  %code = ptrtoint ptr %site to i64
  store volatile i64 %code, ptr addrspace(1) %report
  %word = call ptr addrspace(1) @scramjet.stop_word(i64 %stop)
  %mark = call i32 @scramjet.mark(i64 %stop)
  store atomic i32 %mark, ptr addrspace(1) %word syncscope("device") monotonic, align 4
  call void @llvm.nvvm.exit()
  ret void
}

; The load may come from a cache, since the store that matters was made by an earlier launch.
define void @scramjet.check_call(i64 %stop) alwaysinline convergent {
  %bit = and i64 %stop, 1
  %asks = icmp ne i64 %bit, 0
  br i1 %asks, label %look, label %go_on
look:
  %word = call ptr addrspace(1) @scramjet.stop_word(i64 %stop)
  %mark = call i32 @scramjet.mark(i64 %stop)
  %value = load i32, ptr addrspace(1) %word
  %failed = icmp eq i32 %value, %mark
  br i1 %failed, label %leave, label %go_on
leave:
  call void @llvm.nvvm.exit()
  unreachable
go_on:
  ret void
}

; A vote waits for the lanes that have not exited, and the others count as no.
define void @scramjet.check_warp() alwaysinline convergent {
  call void asm sideeffect "{ .reg .b32 lanes; .reg .pred gone; vote.sync.ballot.b32 lanes, 1, -1; setp.ne.b32 gone, lanes, -1; @gone exit; }", ""() convergent nounwind memory(inaccessiblemem: readwrite)
  ret void
}

; A barrier likewise waits for the threads that have not exited. This one counts them.
define void @scramjet.check_block(i32 %threads) alwaysinline convergent {
  call void asm sideeffect "{ .reg .b32 count; .reg .pred gone; barrier.red.popc.u32 count, 0, 1; setp.ne.b32 gone, count, $0; @gone exit; }", "r,~{memory}"(i32 %threads) convergent nounwind
  ret void
}

; A look takes as long as the poll that it would delay, so it is made about one time in sixteen, by a hash of the clock.
define void @scramjet.check_grid(i64 %stop) alwaysinline convergent {
  %clock = call i32 @llvm.nvvm.read.ptx.sreg.clock()
  %hash = mul i32 %clock, u0x9e3779b1
  %asks = icmp ult i32 %hash, u0x10000000
  br i1 %asks, label %look, label %go_on
look:
  %word = call ptr addrspace(1) @scramjet.stop_word(i64 %stop)
  %mark = call i32 @scramjet.mark(i64 %stop)
  %value = load atomic i32, ptr addrspace(1) %word syncscope("device") monotonic, align 4
  %failed = icmp eq i32 %value, %mark
  br i1 %failed, label %leave, label %go_on
leave:
  call void @llvm.nvvm.exit()
  unreachable
go_on:
  ret void
}

; The halves of `copy_16`: in memory, and in a thread's own array.

define <4 x i32> @scramjet.load_16(ptr %from) alwaysinline {
  %words = load <4 x i32>, ptr %from, align 16
  ret <4 x i32> %words
}

define void @scramjet.store_16(ptr %to, <4 x i32> %words) alwaysinline {
  store <4 x i32> %words, ptr %to, align 16
  ret void
}

define <4 x i32> @scramjet.load_16.local(ptr %from) alwaysinline {
  %at0 = getelementptr inbounds i32, ptr %from, i64 0
  %word0 = load i32, ptr %at0, align 4
  %words0 = insertelement <4 x i32> poison, i32 %word0, i64 0
  %at1 = getelementptr inbounds i32, ptr %from, i64 1
  %word1 = load i32, ptr %at1, align 4
  %words1 = insertelement <4 x i32> %words0, i32 %word1, i64 1
  %at2 = getelementptr inbounds i32, ptr %from, i64 2
  %word2 = load i32, ptr %at2, align 4
  %words2 = insertelement <4 x i32> %words1, i32 %word2, i64 2
  %at3 = getelementptr inbounds i32, ptr %from, i64 3
  %word3 = load i32, ptr %at3, align 4
  %words3 = insertelement <4 x i32> %words2, i32 %word3, i64 3
  ret <4 x i32> %words3
}

define void @scramjet.store_16.local(ptr %to, <4 x i32> %words) alwaysinline {
  %at0 = getelementptr inbounds i32, ptr %to, i64 0
  %word0 = extractelement <4 x i32> %words, i64 0
  store i32 %word0, ptr %at0, align 4
  %at1 = getelementptr inbounds i32, ptr %to, i64 1
  %word1 = extractelement <4 x i32> %words, i64 1
  store i32 %word1, ptr %at1, align 4
  %at2 = getelementptr inbounds i32, ptr %to, i64 2
  %word2 = extractelement <4 x i32> %words, i64 2
  store i32 %word2, ptr %at2, align 4
  %at3 = getelementptr inbounds i32, ptr %to, i64 3
  %word3 = extractelement <4 x i32> %words, i64 3
  store i32 %word3, ptr %at3, align 4
  ret void
}

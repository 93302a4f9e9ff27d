//! Comparison of bytes, which `==` and `cmp` on slices and arrays call.

/// C's `memcmp`.
///
/// # Safety
/// `len` bytes can be read at each pointer.
#[inline]
pub unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
    for i in 0..len {
        // SAFETY: `i < len`.
        let (a, b) = unsafe { (*left.add(i), *right.add(i)) };
        if a != b {
            return i32::from(a) - i32::from(b);
        }
    }
    0
}

/// C's `bcmp`.
///
/// # Safety
/// As for [`memcmp`].
#[inline]
pub unsafe extern "C" fn bcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
    // SAFETY: the caller's promise.
    unsafe { memcmp(left, right, len) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_as_slices_do() {
        let words: [&[u8; 3]; 5] = [b"abc", b"abd", b"\xffbc", b"a\0c", b"\0\0\0"];
        for (a, b, len) in
            words.iter().flat_map(|a| words.iter().flat_map(move |b| (0..=3).map(move |len| (a, b, len))))
        {
            // SAFETY: `len <= 3`.
            assert_eq!(unsafe { bcmp(a.as_ptr(), b.as_ptr(), len) }.cmp(&0), a[..len].cmp(&b[..len]));
        }
    }
}

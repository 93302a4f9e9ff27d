use std::ffi::{CString, c_char, c_int, c_void};

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<extern "C" fn() -> usize>;
}

fn main() {
    const NOW: c_int = 2;
    let path = std::env::current_exe().unwrap().with_file_name("libplugin.so");
    let path = CString::new(path.to_str().unwrap()).unwrap();
    // SAFETY: the library exports `second` with this signature.
    let second = unsafe { dlsym(dlopen(path.as_ptr(), NOW), c"second".as_ptr()) }.unwrap();
    println!("second {}", second());
}

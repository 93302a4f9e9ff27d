use scramjet::prelude::*;
use std::fmt::{self, Write};

scramjet::kernels!();

#[derive(Clone, Copy, Debug)]
#[allow(dead_code)]
enum Shape {
    Dot,
    Circle(f32),
    Rect { w: u16, h: u8 },
    Big(u128),
    Tag(char, bool),
}

struct Buffer([u8; 40], usize);

impl Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.get_mut(self.1..self.1 + text.len()).ok_or(fmt::Error)?.copy_from_slice(text.as_bytes());
        self.1 += text.len();
        Ok(())
    }
}

fn label(shape: Shape) -> [u8; 40] {
    let mut buffer = Buffer([0; 40], 0);
    _ = write!(buffer, "{shape:?}");
    buffer.0
}

fn main() {
    let on = &Auto::new();
    let shapes = Vector::from_slice(on, &[Shape::Dot]).unwrap();
    _ = to_vec(on, shapes.view().map(|shape| label(shape))); // is over the limit of | format text on the host
}

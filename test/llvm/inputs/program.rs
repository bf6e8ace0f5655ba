#![no_std]

enum Shape {
    Dot(u8),
    Line { length: i64, width: f32 },
    Nothing,
}

#[inline(never)]
fn size(shape: &Shape) -> i64 {
    match *shape {
        Shape::Dot(a) => a as i64,
        Shape::Line { length, width } => length + width as i64,
        Shape::Nothing => 9,
    }
}

#[inline(never)]
fn dot(a: &[i32], b: &[i32]) -> i64 {
    a.iter().zip(b).map(|(x, y)| *x as i64 * *y as i64).sum()
}

#[no_mangle]
pub extern "C" fn checksum(step: i32) -> i64 {
    let mut numbers = [0; 100];
    for (i, x) in numbers.iter_mut().enumerate() {
        *x = i as i32 * step % 31 - 9;
    }
    let shapes = [Shape::Dot(3), Shape::Line { length: 5, width: 2.5 }, Shape::Nothing];
    dot(&numbers, &numbers[3..]) + core::hint::black_box(&shapes).iter().map(size).sum::<i64>()
}

// Loops over slices, as iterators. slices.c has each of them in C.
#![no_std]
use core::slice::{from_raw_parts, from_raw_parts_mut};

#[no_mangle]
pub unsafe extern "C" fn dot(a: *const i16, b: *const i16, n: usize) -> i32 {
    let pairs = from_raw_parts(a, n).iter().zip(from_raw_parts(b, n));
    pairs.fold(0, |sum: i32, (&x, &y)| sum.wrapping_add(x as i32 * y as i32))
}

#[no_mangle]
pub unsafe extern "C" fn brighten(pixels: *mut u8, n: usize, by: u8) {
    for pixel in from_raw_parts_mut(pixels, n) {
        *pixel = pixel.saturating_add(by);
    }
}

#[no_mangle]
pub unsafe extern "C" fn count_above(a: *const f32, n: usize, limit: f32) -> usize {
    from_raw_parts(a, n).iter().filter(|&&x| x > limit).count()
}

#[no_mangle]
pub unsafe extern "C" fn quantize(out: *mut i8, a: *const f32, n: usize) {
    for (to, &x) in from_raw_parts_mut(out, n).iter_mut().zip(from_raw_parts(a, n)) {
        *to = (x * 0.01) as i8;
    }
}

#[no_mangle]
pub unsafe extern "C" fn gray(out: *mut u8, rgb: *const u8, n: usize) {
    for (to, p) in from_raw_parts_mut(out, n).iter_mut().zip(from_raw_parts(rgb, 3 * n).chunks_exact(3)) {
        *to = ((p[0] as u16 + p[1] as u16 + p[2] as u16) / 3) as u8;
    }
}

#[no_mangle]
pub unsafe extern "C" fn reverse(a: *mut i16, n: usize) {
    from_raw_parts_mut(a, n).reverse();
}

#[no_mangle]
pub unsafe extern "C" fn largest_step(a: *const i16, n: usize) -> u16 {
    from_raw_parts(a, n).windows(2).map(|w| w[0].abs_diff(w[1])).max().unwrap_or(0)
}

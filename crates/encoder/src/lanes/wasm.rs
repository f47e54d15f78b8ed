//! Four floats in a WASM SIMD register.

use std::arch::wasm32::*;
pub use std::arch::wasm32::{
    f32x4_abs as abs, f32x4_add as add, f32x4_div as div, f32x4_mul as mul, f32x4_pmax as max,
    f32x4_pmin as min, f32x4_splat as splat, f32x4_sub as sub, v128 as Quad,
};

#[inline(always)]
pub fn add_to_exponent(value: Quad, low_bits: Quad) -> Quad {
    i32x4_add(value, i32x4_shl(low_bits, 23))
}

#[inline(always)]
pub fn low_bytes(quads: [Quad; 4]) -> [i8; 16] {
    let [a, b, c, d] = quads.map(|quad| i32x4_sub(quad, splat(super::ROUNDER)));
    bytemuck::cast(i8x16_narrow_i16x8(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d)))
}

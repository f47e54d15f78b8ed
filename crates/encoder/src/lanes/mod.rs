//! Sixteen floats worked on together. Lane by lane, every target does the same arithmetic.

pub mod pairs;

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable, cast};
use wide::{f32x4, i8x16, i16x8, i32x4};

pub const LANES: usize = 16;
/// Adding 1.5 × 2²³ rounds a small float to an integer and leaves that in the low bits.
const ROUNDER: f32 = 12_582_912.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes([f32x4; 4]);

pub fn floats(lanes: &[Lanes]) -> &[f32] {
    bytemuck::cast_slice(lanes)
}

pub fn floats_mut(lanes: &mut [Lanes]) -> &mut [f32] {
    bytemuck::cast_slice_mut(lanes)
}

macro_rules! operators {
    ($($operator:ident $name:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                self.zip(other, f32x4::$name)
            }
        }

        impl $operator<f32> for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $name(self, other: f32) -> Self {
                self.$name(Self::splat(other))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Lanes {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(f32x4, f32x4) -> f32x4) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([combine(a, e), combine(b, f), combine(c, g), combine(d, h)])
    }

    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([f32x4::splat(value); 4])
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, f32x4::fast_max)
    }

    #[inline(always)]
    pub fn clamp(self, limit: f32) -> Self {
        self.max(Self::splat(-limit)).zip(Self::splat(limit), f32x4::fast_min)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.map(f32x4::abs))
    }

    /// The sums of every fourth lane.
    #[inline(always)]
    pub fn sums_of_fourths(self) -> [f32; 4] {
        let [a, b, c, d] = self.0;
        ((a + c) + (b + d)).to_array()
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        let [a, b, c, d] = self.sums_of_fourths();
        (a + c) + (b + d)
    }

    #[inline(always)]
    pub fn largest(self) -> f32 {
        let [a, b, c, d] = self.0;
        let [a, b, c, d] = a.fast_max(c).fast_max(b.fast_max(d)).to_array();
        larger(larger(a, c), larger(b, d))
    }

    /// Rounds lanes in -127..=127, giving them as floats and as bytes.
    #[inline(always)]
    pub fn round(self) -> (Self, [i8; LANES]) {
        let shifted = self + ROUNDER;
        let [a, b, c, d] = shifted.0.map(|quad| bits(quad) - bits(f32x4::splat(ROUNDER)));
        let halves = [[a, b], [c, d]].map(|half| i16x8::from_i32x8_saturate(cast(half)));
        (shifted - ROUNDER, cast(i8x16::from_i16x16_saturate(cast(halves))))
    }

    /// 2 to the power of each lane, within 0.011%. Lanes must lie in -100..=100.
    #[inline(always)]
    pub fn exp2(self) -> Self {
        let shifted = self + ROUNDER;
        let fraction = self - (shifted - ROUNDER);
        let power = ((fraction * 0.055_008_93 + 0.242_210_96) * fraction + 0.693_282_9) * fraction;
        (power + 1.0).zip(shifted, |power, whole| cast(bits(power) + (bits(whole) << 23)))
    }
}

#[inline(always)]
fn bits(quad: f32x4) -> i32x4 {
    cast(quad)
}

/// Unlike `f32::max`, this is one instruction and no library call.
#[inline(always)]
pub fn larger(a: f32, b: f32) -> f32 {
    if a < b { b } else { a }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp2_keeps_its_stated_error() {
        for power in (-10_000..=10_000).map(|step| step as f32 / 100.0) {
            let ratio = Lanes::splat(power).exp2().largest() / power.exp2();
            assert!((ratio - 1.0).abs() < 0.000_11, "2^{power} is off by a factor of {ratio}");
        }
    }
}

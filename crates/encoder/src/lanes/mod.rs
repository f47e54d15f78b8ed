//! Sixteen floats worked on together. Lane by lane, every target does the same arithmetic.

#[cfg_attr(target_arch = "wasm32", path = "wasm.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "portable.rs")]
mod quad;

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use quad::Quad;

pub const LANES: usize = 16;
/// Adding 1.5 × 2²³ rounds a small float to an integer and leaves that in the low bits.
const ROUNDER: f32 = 12_582_912.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [Quad; 4]);

pub fn floats(lanes: &[Lanes]) -> &[f32] {
    bytemuck::cast_slice(lanes)
}

pub fn floats_mut(lanes: &mut [Lanes]) -> &mut [f32] {
    bytemuck::cast_slice_mut(lanes)
}

/// Runs `work`, with all that is inlined into it, on the widest registers this processor has.
#[inline(always)]
pub fn widest(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(work: impl FnOnce()) {
            work();
        }
        // SAFETY: AVX2 has just been detected.
        return unsafe { with_avx2(work) };
    }
    work();
}

macro_rules! lanewise {
    ($visibility:vis $name:ident) => {
        #[inline(always)]
        $visibility fn $name(self, other: Self) -> Self {
            let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
            Self([quad::$name(a, e), quad::$name(b, f), quad::$name(c, g), quad::$name(d, h)])
        }
    };
}

macro_rules! operators {
    ($($operator:ident $name:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;
            lanewise!($name);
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
    lanewise!(pub max);
    lanewise!(pub min);
    lanewise!(add_to_exponent);

    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([quad::splat(value); 4])
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([quad::abs(a), quad::abs(b), quad::abs(c), quad::abs(d)])
    }

    /// The sums of every fourth lane.
    #[inline(always)]
    pub fn sums_of_fourths(self) -> [f32; 4] {
        let [a, b, c, d] = self.0;
        bytemuck::cast(quad::add(quad::add(a, c), quad::add(b, d)))
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        let [a, b, c, d] = self.sums_of_fourths();
        (a + c) + (b + d)
    }

    #[inline(always)]
    pub fn largest(self) -> f32 {
        let [a, b, c, d] = self.0;
        let [a, b, c, d] = bytemuck::cast(quad::max(quad::max(a, c), quad::max(b, d)));
        larger(larger(a, c), larger(b, d))
    }

    /// Rounds lanes in -127..=127, giving them as floats and as bytes.
    #[inline(always)]
    pub fn round(self) -> (Self, [i8; LANES]) {
        let shifted = self + ROUNDER;
        (shifted - ROUNDER, quad::low_bytes(shifted.0))
    }

    /// 2 to the power of each lane, within 0.011%. Lanes must lie in -100..=100.
    #[inline(always)]
    pub fn exp2(self) -> Self {
        let shifted = self + ROUNDER;
        let fraction = self - (shifted - ROUNDER);
        let power = ((fraction * 0.055_008_93 + 0.242_210_96) * fraction + 0.693_282_9) * fraction;
        (power + 1.0).add_to_exponent(shifted)
    }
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

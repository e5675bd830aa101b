//! Vectors of 32 bytes, and the few operations on them that `fearless_simd` does not have.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x32, u16x16};

pub const LANES: usize = 32;

/// A small number for each cell of a block. Its arithmetic wraps around.
pub type Lanes<S> = u8x32<S>;

/// Adds 1 in the lanes of a mask, whose bytes are -1.
#[inline(always)]
pub fn count<S: Simd>(total: Lanes<S>, mask: mask8x32<S>) -> Lanes<S> {
    total - mask.to_vector().cast_unsigned()
}

/// The values in the lanes of a mask, and 0 in the others.
#[inline(always)]
pub fn keep<S: Simd>(mask: mask8x32<S>, values: Lanes<S>) -> Lanes<S> {
    values & mask.to_vector().cast_unsigned()
}

/// A bit for each lane that is not 0.
#[inline(always)]
pub fn nonzero<S: Simd>(values: Lanes<S>) -> u32 {
    !values.simd_eq(0).to_bitmask() as u32
}

/// Multiplies two lanes at a time, since x86 cannot multiply bytes. No product may exceed 255.
#[inline(always)]
pub fn times<S: Simd>(values: Lanes<S>, factor: u8) -> Lanes<S> {
    (values.bitcast::<u16x16<S>>() * u16::from(factor)).bitcast()
}

/// The highest value of `256 * high + low` in any lane.
#[inline(always)]
pub fn max_of_pairs<S: Simd>(high: Lanes<S>, low: Lanes<S>) -> u16 {
    let (high, low) = (high.bitcast::<u16x16<S>>(), low.bitcast::<u16x16<S>>());
    (high << 8 | low & 0xFF).max(high & 0xFF00 | low >> 8).reduce_max()
}

/// Turns 16 vectors into a row of 16 bytes for each lane.
#[inline(always)]
pub fn transposed<S: Simd>(mut vectors: [Lanes<S>; 16]) -> [[u8; 16]; LANES] {
    for _ in 0..4 {
        let before = vectors;
        for index in 0..8 {
            (vectors[2 * index], vectors[2 * index + 1]) =
                before[index].interleave(before[index + 8]);
        }
    }
    let mut rows = [[0; 16]; LANES];
    for (pair, vector) in rows.chunks_exact_mut(2).zip(vectors) {
        vector.store_slice(pair.as_flattened_mut());
    }
    rows
}

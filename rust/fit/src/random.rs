//! Random choices.

use nova_luna::SplitMix64;

/// A number from 0 to 1.
pub fn uniform(rng: &mut SplitMix64) -> f32 {
    (rng.next_u64() >> 40) as f32 / (1 << 24) as f32
}

/// A uniformly random item.
pub fn pick<T: Copy>(items: &[T], rng: &mut SplitMix64) -> T {
    items[(rng.next_u64() % items.len() as u64) as usize]
}

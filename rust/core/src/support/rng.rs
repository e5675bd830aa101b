//! The random number generator behind every shuffle, and the streams derived from a game's seed.

const STEP: u64 = 0x9E37_79B9_7F4A_7C15;
const BOT_STREAM: u64 = 0xB075_B075_B075_B075;

/// The SplitMix64 generator. Its outputs for a seed never change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SplitMix64(u64);

impl SplitMix64 {
    /// A generator whose state is `seed`.
    #[inline(always)]
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The next 64 bits.
    #[inline(always)]
    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(STEP);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }

    /// Output number `index`, from 0, of the generator that starts at `seed`.
    #[inline(always)]
    pub fn output(seed: u64, index: u64) -> u64 {
        Self(seed.wrapping_add(index.wrapping_mul(STEP))).next_u64()
    }

    /// Shuffles `items` in place, from the last to the first.
    #[inline(always)]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for i in (1..items.len()).rev() {
            items.swap(i, below(self.next_u64(), i + 1));
        }
    }
}

/// Scales 64 random bits to a number from 0 to `bound - 1`.
#[inline(always)]
pub(crate) fn below(bits: u64, bound: usize) -> usize {
    ((u128::from(bits) * bound as u128) >> 64) as usize
}

/// The bits that a built-in bot gets for one move of the game with this seed.
///
/// Each move has a generator of its own, so one bot's draws never shift another's.
#[inline(always)]
pub(crate) fn bot_bits(seed: u64, move_number: usize) -> u64 {
    SplitMix64::new(SplitMix64::output(seed ^ BOT_STREAM, move_number as u64)).next_u64()
}

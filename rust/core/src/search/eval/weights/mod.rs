//! The weights files, which `rust/fit` writes. The build fails if one does not match this code.
//!
//! A file starts with lines of text that name the feature families. Then come 64-bit numbers: the
//! features, units and buckets of each network, the training fingerprint, and a hash of the
//! weights. The weights follow, 16 bits each. All numbers are little-endian.

use super::features::{display, multiplayer, placement, solo};
use super::network::Shape;

/// The width of a value network.
pub const VALUE_UNITS: usize = 64;
/// The width of a policy network.
pub const POLICY_UNITS: usize = 16;

const SOLO: &[u8] = include_bytes!("solo.bin");
const MULTIPLAYER: &[u8] = include_bytes!("multiplayer.bin");

// After a change to the features, the trainer must be able to compile before it can write new
// files.
#[allow(long_running_const_eval)]
const _: () = if option_env!("NOVA_LUNA_REFIT").is_none() {
    assert!(Mode::Solo.accepts(SOLO), "solo.bin is damaged or stale: see docs/search-internals.md");
    assert!(
        Mode::Multiplayer.accepts(MULTIPLAYER),
        "multiplayer.bin is damaged or stale: see docs/search-internals.md"
    );
};

/// The kind of game that weights are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// One player.
    Solo,
    /// Two to four players.
    Multiplayer,
}

/// The contents of a weights file after the description of the networks.
pub struct Contents<'a> {
    /// A hash of the code and settings that trained the weights.
    pub fingerprint: u64,
    hash: u64,
    bytes: &'a [u8],
}

impl Contents<'_> {
    pub(crate) fn weights(&self) -> impl Iterator<Item = i16> {
        self.bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes)
    }
}

impl Mode {
    /// The shapes of the value network and of the policy network.
    pub const fn shapes(self) -> [Shape; 2] {
        let (features, buckets) = match self {
            Self::Solo => (solo::END, solo::BUCKETS),
            Self::Multiplayer => (multiplayer::END, multiplayer::BUCKETS),
        };
        let policy = Shape { features: placement::END, units: POLICY_UNITS, buckets: 1 };
        [Shape { features, units: VALUE_UNITS, buckets }, policy]
    }

    /// The limits of each family of features, of the value network and of the policy network.
    pub fn families(self) -> [Vec<&'static [usize]>; 2] {
        let table = if self == Self::Solo { solo::LIMITS } else { multiplayer::LIMITS };
        [[display::LIMITS, table].concat(), placement::LIMITS.to_vec()]
    }

    const fn names(self) -> [&'static str; 4] {
        let table = if let Self::Solo = self { solo::NAMES } else { multiplayer::NAMES };
        ["nova_luna weights\n", display::NAMES, table, placement::NAMES]
    }

    const fn sizes(self) -> [usize; 6] {
        let [a, b] = self.shapes();
        [a.features, a.units, a.buckets, b.features, b.units, b.buckets]
    }

    /// The built-in weights file.
    pub fn built_in(self) -> Contents<'static> {
        let file = if self == Self::Solo { SOLO } else { MULTIPLAYER };
        self.parse(file).expect("weights for these features")
    }

    /// Serializes weights as a file.
    pub fn write(self, fingerprint: u64, weights: &[i16]) -> Vec<u8> {
        let bytes: Vec<u8> = weights.iter().flat_map(|weight| weight.to_le_bytes()).collect();
        let sizes = self.sizes().map(|size| size as u64).into_iter();
        let numbers = sizes.chain([fingerprint, hash(&bytes)]).flat_map(u64::to_le_bytes);
        self.names().concat().bytes().chain(numbers).chain(bytes).collect()
    }

    /// Whether a file is intact and matches these features and shapes.
    pub const fn accepts(self, file: &[u8]) -> bool {
        let Some(contents) = self.parse(file) else { return false };
        let [value, policy] = self.shapes();
        contents.bytes.len() == 2 * (value.rows() * value.units + policy.rows() * policy.units)
            && hash(contents.bytes) == contents.hash
    }

    const fn parse(self, mut file: &[u8]) -> Option<Contents<'_>> {
        let (names, sizes) = (self.names(), self.sizes());
        let mut line = 0;
        while line < names.len() {
            let mut name = names[line].as_bytes();
            while let [expected, rest @ ..] = name {
                match file {
                    [found, after @ ..] if *found == *expected => (file, name) = (after, rest),
                    _ => return None,
                }
            }
            line += 1;
        }
        let (mut numbers, mut index) = ([0; 8], 0);
        while index < numbers.len() {
            let Some((number, rest)) = file.split_first_chunk() else { return None };
            (numbers[index], file) = (u64::from_le_bytes(*number), rest);
            if index < sizes.len() && numbers[index] != sizes[index] as u64 {
                return None;
            }
            index += 1;
        }
        Some(Contents { fingerprint: numbers[6], hash: numbers[7], bytes: file })
    }
}

/// A hash of whole 8-byte words, modeled on FNV-1a. It is simple enough to run at compile time.
pub const fn hash(bytes: &[u8]) -> u64 {
    let (mut words, mut hash) = (bytes.as_chunks().0, 0xCBF2_9CE4_8422_2325);
    while let [word, rest @ ..] = words {
        hash = (hash ^ u64::from_le_bytes(*word)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (words, hash) = (rest, hash ^ hash >> 32);
    }
    hash
}

//! The twelve slots, the moon and the offer.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::hint::select_unpredictable;

use super::TileId;
use super::mask::Mask;

pub(crate) const SLOTS: usize = 12;
const OFFER: usize = 3;

/// The tiles on the moon wheel.
#[derive(Clone, Copy, Default)]
pub struct Wheel {
    /// An empty slot keeps its last tile, which `filled` hides.
    slots: [TileId; SLOTS],
    filled: u16,
    moon: u8,
}

impl Wheel {
    pub(crate) fn new(slots: [Option<TileId>; SLOTS], moon: usize) -> Self {
        let filled = slots.iter().rev().fold(0, |bits, tile| bits << 1 | u16::from(tile.is_some()));
        Self { slots: slots.map(Option::unwrap_or_default), filled, moon: moon as u8 }
    }

    /// The tile on each slot.
    #[inline(always)]
    pub fn slots(&self) -> [Option<TileId>; SLOTS] {
        std::array::from_fn(|slot| (self.filled >> slot & 1 == 1).then_some(self.slots[slot]))
    }

    /// The slot that the moon stands on.
    #[inline(always)]
    pub fn moon(&self) -> usize {
        self.moon.into()
    }

    /// The tiles that may be taken, nearest to the moon first.
    #[inline(always)]
    pub fn offer(&self) -> impl ExactSizeIterator<Item = TileId> + use<> {
        let tiles = [self.offered(0), self.offered(1), self.offered(2)];
        tiles.into_iter().take(self.offer_size())
    }

    /// The set of the slots that hold a tile.
    pub(crate) fn filled(&self) -> u16 {
        self.filled
    }

    /// Each tile with its distance in slots from the moon, nearest first.
    #[inline(always)]
    pub(crate) fn clockwise(&self) -> impl Iterator<Item = (usize, TileId)> {
        let distances = u64::from(self.seen_from_moon(self.filled)).members();
        distances.map(|distance| (distance, self.slots[self.slot_at(distance)]))
    }

    /// Turns a set of slots into the set of their distances from the moon.
    #[inline(always)]
    fn seen_from_moon(&self, slots: u16) -> u32 {
        (u32::from(slots) * (1 | 1 << SLOTS)) >> self.moon & ((1 << SLOTS) - 1)
    }

    #[inline(always)]
    fn slot_at(&self, distance: usize) -> usize {
        let slot = self.moon() + distance;
        slot.min(slot.wrapping_sub(SLOTS))
    }

    #[inline(always)]
    pub(crate) fn num_tiles(&self) -> usize {
        self.filled.count_ones() as usize
    }

    /// The number of slots that a refill would fill.
    pub(crate) fn num_gaps(&self) -> usize {
        SLOTS - 1 - self.num_tiles()
    }

    #[inline(always)]
    pub(crate) fn offer_size(&self) -> usize {
        self.num_tiles().min(OFFER)
    }

    /// The tile at `index` in the offer. The result is meaningless if `index` is out of range.
    #[inline(always)]
    pub(crate) fn offered(&self, index: usize) -> TileId {
        self.slots[self.offered_slot(index)]
    }

    #[inline(always)]
    pub(crate) fn offered_slot(&self, index: usize) -> usize {
        let first = self.seen_from_moon(self.filled);
        let second = first & first.wrapping_sub(1);
        let third = second & second.wrapping_sub(1);
        let rest = select_unpredictable(
            index == 0,
            first,
            select_unpredictable(index == 1, second, third),
        );
        self.slot_at((rest | 1 << SLOTS).trailing_zeros() as usize)
    }

    /// The slot of a tile that is on the wheel.
    #[inline(always)]
    pub(crate) fn slot_of(&self, tile: TileId) -> usize {
        let mut holding = 0;
        for (slot, &other) in self.slots.iter().enumerate() {
            holding |= u16::from(other == tile) << slot;
        }
        (holding & self.filled).trailing_zeros() as usize
    }

    /// The tile on a slot, which must not be empty.
    #[inline(always)]
    pub(crate) fn tile_on(&self, slot: usize) -> TileId {
        self.slots[slot]
    }

    /// Takes the tile from a slot of the offer, and moves the moon there.
    #[inline(always)]
    pub(crate) fn take(&mut self, slot: usize) {
        self.moon = slot as u8;
        self.filled &= !(1 << slot);
    }

    /// Restores the filled slots and the moon from before a move, and puts back the tile `taken`,
    /// if any.
    #[inline(always)]
    pub(crate) fn take_back(&mut self, filled: u16, moon: u8, taken: Option<TileId>) {
        if let Some(tile) = taken {
            self.slots[self.moon()] = tile;
        }
        (self.filled, self.moon) = (filled, moon);
    }

    /// Fills the empty slots clockwise from the top of `pile`. Returns how many tiles it drew.
    #[inline(always)]
    pub(crate) fn refill(&mut self, pile: &[TileId]) -> usize {
        let mut empty = self.seen_from_moon((self.filled | 1 << self.moon) ^ ((1 << SLOTS) - 1));
        let drawn = pile.len().min(empty.count_ones() as usize);
        for &tile in &pile[..drawn] {
            let slot = self.slot_at(empty.trailing_zeros() as usize);
            empty &= empty - 1;
            self.slots[slot] = tile;
            self.filled |= 1 << slot;
        }
        drawn
    }
}

/// Leaves out what empty slots last held, which after an undo are the top tiles of the pile.
impl fmt::Debug for Wheel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wheel").field("slots", &self.slots()).field("moon", &self.moon).finish()
    }
}

impl PartialEq for Wheel {
    fn eq(&self, other: &Self) -> bool {
        (self.slots(), self.moon) == (other.slots(), other.moon)
    }
}

impl Eq for Wheel {}

impl Hash for Wheel {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.slots(), self.moon).hash(hasher);
    }
}

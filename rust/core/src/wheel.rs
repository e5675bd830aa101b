//! The twelve slots, the moon and the offer.

use crate::TileId;

pub(crate) const SLOTS: usize = 12;
const OFFER: usize = 3;

/// The tiles that lie around the moon.
#[derive(Clone, Copy, Debug, Default)]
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

    #[inline(always)]
    pub(crate) fn num_tiles(&self) -> usize {
        self.filled.count_ones() as usize
    }

    #[inline(always)]
    pub(crate) fn offer_size(&self) -> usize {
        self.num_tiles().min(OFFER)
    }

    /// Tile number `index` of the offer. Past the offer's end, it is meaningless.
    #[inline(always)]
    pub(crate) fn offered(&self, index: usize) -> TileId {
        self.slots[self.offered_slot(index)]
    }

    #[inline(always)]
    fn offered_slot(&self, index: usize) -> usize {
        let filled = u32::from(self.filled);
        let first = (filled | filled << SLOTS) >> self.moon;
        let second = first & first.wrapping_sub(1);
        let third = second & second.wrapping_sub(1);
        (self.moon() + [first, second, third][index].trailing_zeros() as usize) % SLOTS
    }

    /// Takes a tile of the offer, and moves the moon to its slot.
    #[inline(always)]
    pub(crate) fn take(&mut self, tile: TileId) {
        let mut holding = 0;
        for (slot, &other) in self.slots.iter().enumerate() {
            holding |= u16::from(other == tile) << slot;
        }
        self.moon = (holding & self.filled).trailing_zeros() as u8;
        self.filled &= !holding;
    }

    /// Fills the empty slots clockwise from the top of `pile`. Returns how many tiles it drew.
    #[inline(always)]
    pub(crate) fn refill(&mut self, pile: &[TileId]) -> usize {
        let filled = u32::from(self.filled) | 1 << self.moon;
        let mut empty = !((filled | filled << SLOTS) >> self.moon) & ((1 << SLOTS) - 1);
        let drawn = pile.len().min(empty.count_ones() as usize);
        for &tile in &pile[..drawn] {
            let slot = (self.moon() + empty.trailing_zeros() as usize) % SLOTS;
            empty &= empty - 1;
            self.slots[slot] = tile;
            self.filled |= 1 << slot;
        }
        drawn
    }
}

//! A square board on which tiles can be swapped, and which tracks the support on every cell.

use super::support::{self, Levels};
use crate::rules::mask::{Mask, Ring};
use crate::rules::{Cell, Color, Tile};

/// A cell of the board, numbered in reading order. Sets of spots are masks.
pub(super) type Spot = usize;

/// A support of 0 to 4 in each color, as the four digits of a number in base 5.
#[derive(Clone, Copy)]
pub(super) struct Support(u16);

impl Support {
    pub const COUNT: usize = 625;
    const DIGITS: [u16; 4] = [1, 5, 25, 125];

    /// The inverse of [`Support::index`]: the support in each color.
    pub fn counts(index: usize) -> [usize; 4] {
        Self::DIGITS.map(|digit| index / usize::from(digit) % 5)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Tiles on spots, identified by their index in the set. They need not be connected.
#[derive(Clone, Copy)]
pub(super) struct Board<M: Mask> {
    spots: Ring<M, u8>,
    tiles: Ring<M, Option<(u8, Color)>>,
    colors: [M; 4],
    levels: [Levels<M>; 4],
    support: Ring<M, Support>,
}

impl<M: Mask> Board<M> {
    /// The last row and column stay empty, so that no chain wraps around.
    const WIDTH: usize = M::BITS.isqrt();

    /// The spots of a square with spare room for `num_tiles`, from the middle outward. Returns
    /// `None` if the board is too small.
    pub fn square(num_tiles: usize) -> Option<Vec<Spot>> {
        let side = num_tiles.isqrt() + 2;
        let mut spots: Vec<Spot> =
            (0..side * side).map(|i| i / side * Self::WIDTH + i % side).collect();
        let off_middle = |at: usize| (2 * at + 1).abs_diff(side).pow(2);
        spots.sort_by_key(|spot| off_middle(spot % Self::WIDTH) + off_middle(spot / Self::WIDTH));
        (side < Self::WIDTH).then_some(spots)
    }

    /// Puts the tiles on the first few of these spots.
    pub fn new(tiles: &[Tile], spots: &[Spot]) -> Self {
        let mut board = Self {
            spots: Ring::filled(0),
            tiles: Ring::filled(None),
            colors: [M::EMPTY; 4],
            levels: [[M::EMPTY; 4]; 4],
            support: Ring::filled(Support(0)),
        };
        for (index, (tile, &spot)) in tiles.iter().zip(spots).enumerate() {
            board.spots[index] = spot as u8;
            board.tiles[spot] = Some((index as u8, tile.color));
            board.colors[tile.color as usize] |= M::bit(spot);
        }
        for color in Color::ALL {
            board.update_support(color);
        }
        board
    }

    #[inline(always)]
    pub fn spot(&self, tile: usize) -> Spot {
        self.spots[tile].into()
    }

    pub fn cell(&self, tile: usize) -> Cell {
        let spot = self.spot(tile);
        Cell { x: (spot % Self::WIDTH) as i16, y: (spot / Self::WIDTH) as i16 }
    }

    #[inline(always)]
    pub fn tile(&self, spot: Spot) -> Option<usize> {
        self.tiles[spot].map(|(tile, _)| tile.into())
    }

    #[inline(always)]
    pub fn color(&self, spot: Spot) -> Option<Color> {
        self.tiles[spot].map(|(_, color)| color)
    }

    #[inline(always)]
    pub fn support(&self, spot: Spot) -> Support {
        self.support[spot]
    }

    /// Swaps the contents of two spots, either of which may be empty.
    #[inline(always)]
    pub fn swap(&mut self, a: Spot, b: Spot) {
        let changes_colors = self.color(a) != self.color(b);
        for (from, to, content) in [(a, b, self.tiles[a]), (b, a, self.tiles[b])] {
            self.tiles[to] = content;
            let Some((tile, color)) = content else { continue };
            self.spots[tile.into()] = to as u8;
            if changes_colors {
                self.colors[color as usize] &= !M::bit(from);
                self.colors[color as usize] |= M::bit(to);
                self.update_support(color);
            }
        }
    }

    #[inline(always)]
    fn update_support(&mut self, color: Color) {
        let levels = support::levels(
            self.colors[color as usize],
            #[inline(always)]
            |spots| {
                let across = spots.rotated(1) | spots.rotated(M::BITS - 1);
                spots | across | spots.rotated(Self::WIDTH) | spots.rotated(M::BITS - Self::WIDTH)
            },
        );
        let digit = Support::DIGITS[color as usize];
        for (old, new) in self.levels[color as usize].into_iter().zip(levels) {
            for spot in (new & !old).members() {
                self.support[spot].0 += digit;
            }
            for spot in (old & !new).members() {
                self.support[spot].0 -= digit;
            }
        }
        self.levels[color as usize] = levels;
    }
}

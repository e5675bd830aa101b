//! One player's tiles, with their support and their tasks kept up to date.
//!
//! Tiles are numbered in order of placement, and sets of them are bit masks. Support never
//! decreases, so placing a tile only has to update the tiles that border its chain.

use super::grid::Grid;
use super::mask::{Mask, Ring};
use super::tasks::{Dots, Gain};
use super::{Cell, Color, Deck, SetupError, Tile, TileId};
use crate::support::cpu::prefetch;

/// A tile in a display.
#[derive(Clone, Copy)]
pub(crate) struct Placed<M> {
    /// This tile, and all tiles in the chains that touch it.
    pub reach: M,
    /// The tiles that share an edge with this tile's chain. Only valid on the oldest tile of a
    /// chain.
    pub border: M,
    /// The dots of its tasks that its support does not serve yet.
    pub missing: Dots,
    pub id: TileId,
    pub color: Color,
    pub cell: Cell,
}

/// What a free cell touches.
#[derive(Clone, Copy)]
pub(crate) struct Contact<M> {
    /// The tiles in the chains that touch the cell.
    pub reach: M,
    /// For each color, the tiles that would border the chain of a new tile of that color.
    pub borders: [M; 4],
    /// The support of a tile on the cell, by color.
    pub support: [usize; 4],
}

#[derive(Clone, Copy)]
pub(crate) struct Display<M: Mask> {
    pub grid: Grid<M>,
    pub tiles: Ring<M, Placed<M>>,
    /// The tiles of each color.
    pub colors: [M; 4],
    /// For each color, the tiles that are missing a dot of that color.
    pub wanting: [M; 4],
    pub len: usize,
    pub num_completed: usize,
}

impl<M: Mask> Display<M> {
    pub fn new() -> Self {
        let blank = Placed {
            reach: M::EMPTY,
            border: M::EMPTY,
            missing: Dots::default(),
            id: TileId::default(),
            color: Color::default(),
            cell: Cell::default(),
        };
        Self {
            grid: Grid::new(),
            tiles: Ring::filled(blank),
            colors: [M::EMPTY; 4],
            wanting: [M::EMPTY; 4],
            len: 0,
            num_completed: 0,
        }
    }

    /// Places the tiles in the order given. There may be at most `M::CAPACITY` of them.
    pub fn of(tiles: impl IntoIterator<Item = (Tile, Cell)>) -> Result<Self, SetupError> {
        let mut display = Self::new();
        for (tile, cell) in tiles {
            if !display.grid.is_free(cell) {
                return Err(SetupError::Cell(cell));
            }
            display.place(&tile, cell);
        }
        Ok(display)
    }

    /// Removes all tiles. Their entries remain until new tiles overwrite them.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.grid = Grid::new();
        (self.colors, self.wanting) = ([M::EMPTY; 4], [M::EMPTY; 4]);
        (self.len, self.num_completed) = (0, 0);
    }

    /// Copies another display into this one, skipping the unused entries.
    #[inline(always)]
    pub fn restore(&mut self, other: &Self) {
        let Self { grid, tiles, colors, wanting, len, num_completed } = other;
        self.grid = *grid;
        self.tiles.restore(tiles, *len);
        (self.colors, self.wanting, self.len, self.num_completed) =
            (*colors, *wanting, *len, *num_completed);
    }

    /// Like [`Display::restore`], for a display of another width that has room for this one.
    pub fn convert_from<N: Mask>(&mut self, other: &Display<N>) {
        self.grid.convert_from(&other.grid);
        for (index, &Placed { reach, border, missing, id, color, cell }) in
            other.placed().enumerate()
        {
            let (reach, border) = (M::convert(reach), M::convert(border));
            self.tiles[index] = Placed { reach, border, missing, id, color, cell };
        }
        (self.colors, self.wanting) = (other.colors.map(M::convert), other.wanting.map(M::convert));
        (self.len, self.num_completed) = (other.len, other.num_completed);
    }

    /// Prefetches the first `tiles` entries. The caller estimates that number, because reading
    /// `len` would itself be a cache miss.
    #[inline(always)]
    pub fn prefetch(&self, tiles: usize) {
        (0..tiles).step_by(2).for_each(|index| prefetch(&self.tiles[index]));
        prefetch(&self.colors);
        prefetch(&self.len);
    }

    /// The tiles in the order of placement.
    #[inline(always)]
    pub fn placed(&self) -> impl Iterator<Item = &Placed<M>> {
        (0..self.len).map(|index| &self.tiles[index])
    }

    /// The chain that a tile belongs to.
    #[inline(always)]
    pub fn chain(&self, index: usize) -> M {
        self.tiles[index].reach & self.colors[self.tiles[index].color as usize]
    }

    /// The tiles that have an open task.
    #[inline(always)]
    pub fn unfinished(&self) -> M {
        let [a, b, c, d] = self.wanting;
        a | b | c | d
    }

    /// The number of free cells that share an edge with a tile.
    #[inline(always)]
    pub fn free_sides(&self, index: usize) -> usize {
        4 - self.grid.neighbor_set(self.tiles[index].cell).count()
    }

    /// How many of these tiles have each color.
    #[inline(always)]
    pub fn count_colors(&self, tiles: M) -> [usize; 4] {
        let count = |color: usize| (tiles & self.colors[color]).count();
        [count(0), count(1), count(2), count(3)]
    }

    #[inline(always)]
    pub fn contact(&self, cell: Cell) -> Contact<M> {
        let neighbors = self.grid.neighbor_set(cell);
        let (mut reach, mut borders) = (M::EMPTY, [neighbors; 4]);
        let mut rest = neighbors;
        // Whether a cell has one neighbor or two is unpredictable, so always handle two at a time.
        // Handling the same neighbor twice is harmless.
        while !rest.is_empty() {
            let others = rest.without_lowest();
            for neighbor in [rest.lowest(), (others | rest.only_if(others.is_empty())).lowest()] {
                let chain = self.chain(neighbor);
                reach |= chain;
                borders[self.tiles[neighbor].color as usize] |= self.tiles[chain.lowest()].border;
            }
            rest = others.without_lowest();
        }
        Contact { reach, borders, support: self.count_colors(reach) }
    }

    /// The dots that `tile` would be missing on the cell of `contact`.
    #[inline(always)]
    pub fn missing_on(tile: &Tile, contact: &Contact<M>) -> Dots {
        tile.dots.without(Dots::supports(contact.support))
    }

    /// Visits each older tile that a tile of `color` might support from the cell of `contact`,
    /// along with the dots that it would still be missing.
    #[inline(always)]
    pub fn for_each_served(
        &self,
        contact: &Contact<M>,
        color: Color,
        mut visit: impl FnMut(&Placed<M>, Dots),
    ) {
        for index in (contact.borders[color as usize] & self.wanting[color as usize]).members() {
            visit(&self.tiles[index], self.missing_when_served(index, color, contact.reach));
        }
    }

    /// The dots that a tile would still be missing if a new tile with this `reach` joined its
    /// chains of `color`.
    #[inline(always)]
    pub fn missing_when_served(&self, index: usize, color: Color, reach: M) -> Dots {
        let older = &self.tiles[index];
        let chains = (older.reach | reach) & self.colors[color as usize];
        older.missing.without(Dots::support(color, (chains & !M::bit(index)).count() + 1))
    }

    /// What a tile of `color` on the cell of `contact` would do for the older tiles.
    #[inline(always)]
    pub fn gain_of_older(&self, contact: &Contact<M>, color: Color) -> Gain {
        let mut gain = Gain::default();
        self.for_each_served(
            contact,
            color,
            #[inline(always)]
            |older, missing| gain = gain + Gain::between(older.missing, missing),
        );
        gain
    }

    /// What `tile` would achieve on the cell of `contact`, for its own tasks and for older ones.
    #[inline(always)]
    pub fn gain(&self, tile: &Tile, contact: &Contact<M>) -> Gain {
        Gain::between(tile.dots, Self::missing_on(tile, contact))
            + self.gain_of_older(contact, tile.color)
    }

    /// The tasks that `tile` would complete on a free cell, as sorted pairs of tile and index.
    pub fn preview(&self, tile: &Tile, cell: Cell) -> Vec<(TileId, usize)> {
        let contact = self.contact(cell);
        let mut tasks =
            Vec::from_iter(newly_completed(tile.id, tile.dots, Self::missing_on(tile, &contact)));
        self.for_each_served(&contact, tile.color, |older, missing| {
            tasks.extend(newly_completed(older.id, older.missing, missing));
        });
        tasks.sort_unstable();
        tasks
    }

    /// Puts a tile on a free cell.
    #[inline(always)]
    pub fn place(&mut self, tile: &Tile, cell: Cell) {
        debug_assert!(self.grid.is_free(cell) && self.len < M::CAPACITY);
        let (new, color) = (M::bit(self.len), tile.color);
        let neighbors = self.grid.neighbor_set(cell);
        self.grid.occupy(cell, new);

        let (mut reach, mut border) = (M::EMPTY, neighbors);
        for neighbor in neighbors.members() {
            let chain = self.chain(neighbor);
            let oldest = &mut self.tiles[chain.lowest()];
            reach |= chain;
            border |= oldest.border.only_if(oldest.color == color);
            oldest.border |= new;
        }

        let missing = tile.dots.without(Dots::supports(self.count_colors(reach)));
        self.num_completed += Gain::between(tile.dots, missing).tasks;
        self.tiles[self.len] =
            Placed { reach: reach | new, border, missing, id: tile.id, color, cell };
        self.len += 1;
        self.colors[color as usize] |= new;
        for wanted in Color::ALL {
            self.wanting[wanted as usize] |= new.only_if(missing.has_color(wanted));
        }

        let same_color = self.colors[color as usize];
        let chain = reach & same_color | new;
        self.tiles[chain.lowest()].border |= border;
        for index in border.members() {
            let older = &mut self.tiles[index];
            older.reach |= chain;
            let support = (older.reach & same_color & !M::bit(index)).count();
            let missing = older.missing.without(Dots::support(color, support));
            self.num_completed += Gain::between(older.missing, missing).tasks;
            self.wanting[color as usize] &= !M::bit(index).only_if(!missing.has_color(color));
            older.missing = missing;
        }
    }

    /// Removes the newest tile. Only its chain and the tiles around that chain can change.
    #[inline(always)]
    pub fn remove_last(&mut self, deck: &Deck) {
        if self.len == 1 {
            return self.clear();
        }
        self.len -= 1;
        let Placed { id, color, cell, missing, .. } = self.tiles[self.len];
        let (removed, chain) = (M::bit(self.len), self.chain(self.len));
        let border = self.tiles[chain.lowest()].border & !removed;
        self.num_completed -= Gain::between(deck[id].dots, missing).tasks;
        self.grid.vacate(cell, removed);
        for neighbor in self.grid.neighbor_set(cell).members() {
            let oldest = self.chain(neighbor).lowest();
            self.tiles[oldest].border &= !removed;
        }
        self.colors[color as usize] &= !removed;
        self.wanting.iter_mut().for_each(|tiles| *tiles &= !removed);

        for index in border.members() {
            self.tiles[index].reach &= !chain | M::bit(index);
        }
        let mut rest = chain & !removed;
        while !rest.is_empty() {
            rest &= !self.rebuild_chain(rest);
        }
        for index in border.members() {
            let older = &mut self.tiles[index];
            let support = (older.reach & self.colors[color as usize] & !M::bit(index)).count();
            let unserved = deck[older.id].dots.without(Dots::support(color, support));
            let missing = older.missing.with_color_of(unserved, color);
            self.num_completed -= Gain::between(missing, older.missing).tasks;
            self.wanting[color as usize] |= M::bit(index).only_if(missing.has_color(color));
            older.missing = missing;
        }
    }

    /// Finds the chain containing the oldest of these same-colored tiles, and adds it to the reach
    /// of the tiles on its border.
    #[inline(always)]
    fn rebuild_chain(&mut self, tiles: M) -> M {
        let (mut chain, mut border, mut next) = (M::EMPTY, M::EMPTY, M::bit(tiles.lowest()));
        while !next.is_empty() {
            chain |= M::bit(next.lowest());
            border |= self.grid.neighbor_set(self.tiles[next.lowest()].cell);
            next = border & tiles & !chain;
        }
        self.tiles[tiles.lowest()].border = border;
        for index in border.members() {
            self.tiles[index].reach |= chain;
        }
        chain
    }

    /// The completed tasks as sorted pairs of tile and task index.
    pub fn completed(&self, deck: &Deck) -> Vec<(TileId, usize)> {
        let of_tile =
            |placed: &Placed<M>| newly_completed(placed.id, deck[placed.id].dots, placed.missing);
        let mut completed: Vec<_> = self.placed().flat_map(of_tile).collect();
        completed.sort_unstable();
        completed
    }
}

/// The tasks of a tile that are open `before` and completed `after`.
fn newly_completed(id: TileId, before: Dots, after: Dots) -> impl Iterator<Item = (TileId, usize)> {
    (0..3).filter(move |&task| before.has_task(task) && !after.has_task(task)).map(move |t| (id, t))
}

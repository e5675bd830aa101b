//! One player's tiles, with their support and their tasks kept up to date.
//!
//! Tiles are numbered in the order of placement, and sets of them are masks. Support only grows,
//! so placing a tile looks at nothing but the tiles that border its chain.

use crate::cpu::prefetch;
use crate::grid::Grid;
use crate::mask::{Mask, Ring};
use crate::tasks::Dots;
use crate::{Cell, Color, Deck, SetupError, Tile, TileId};

/// A tile in a display.
#[derive(Clone, Copy)]
pub(crate) struct Placed<M> {
    /// This tile, and all tiles in the chains that touch it.
    pub reach: M,
    /// On the oldest tile of a chain: the tiles that share an edge with that chain.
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
    /// For each color, the tiles that would border the chain of such a tile on the cell.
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
    /// For each color, the tiles that miss a dot of it.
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

    /// The display of at most `M::CAPACITY` tiles, placed in the order given.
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

    /// Takes all tiles away. Their entries stay until new tiles overwrite them.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.grid = Grid::new();
        (self.colors, self.wanting) = ([M::EMPTY; 4], [M::EMPTY; 4]);
        (self.len, self.num_completed) = (0, 0);
    }

    /// Asks for the memory of the first 22 tiles, which is most of a usual display.
    #[inline(always)]
    pub fn prefetch(&self) {
        (0..22).step_by(2).for_each(|index| prefetch(&self.tiles[index]));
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
        for neighbor in neighbors.members() {
            let chain = self.chain(neighbor);
            reach |= chain;
            borders[self.tiles[neighbor].color as usize] |= self.tiles[chain.lowest()].border;
        }
        Contact { reach, borders, support: self.count_colors(reach) }
    }

    /// The dots that tile `index` would still miss after a tile of `color` joined it from a cell.
    #[inline(always)]
    pub fn missing_after(&self, index: usize, contact: &Contact<M>, color: Color) -> Dots {
        let tile = &self.tiles[index];
        let others = (tile.reach | contact.reach) & self.colors[color as usize] & !M::bit(index);
        tile.missing.without(Dots::support(color, others.count() + 1))
    }

    /// How many tasks `tile` would complete on the cell of `contact`, its own and older ones.
    #[inline(always)]
    pub fn gain(&self, tile: &Tile, contact: &Contact<M>) -> usize {
        let missing = tile.dots.without(Dots::supports(contact.support));
        let mut tasks = tile.dots.num_tasks() - missing.num_tasks();
        let color = tile.color as usize;
        for index in (contact.borders[color] & self.wanting[color]).members() {
            let after = self.missing_after(index, contact, tile.color);
            tasks += self.tiles[index].missing.num_tasks() - after.num_tasks();
        }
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
        self.num_completed += tile.dots.num_tasks() - missing.num_tasks();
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
            self.num_completed += older.missing.num_tasks() - missing.num_tasks();
            self.wanting[color as usize] &= !M::bit(index).only_if(!missing.has_color(color));
            older.missing = missing;
        }
    }

    /// Takes back the newest tile. Support cannot be subtracted, so the rest are placed again.
    #[inline(always)]
    pub fn remove_last(&mut self, deck: &Deck) {
        let remaining = self.len - 1;
        self.clear();
        for index in 0..remaining {
            let Placed { id, cell, .. } = self.tiles[index];
            self.place(&deck[id], cell);
        }
    }

    /// The completed tasks as sorted pairs of tile and task index.
    pub fn completed(&self, deck: &Deck) -> Vec<(TileId, usize)> {
        let mut completed = Vec::with_capacity(self.num_completed);
        for placed in self.placed() {
            let tasks = 0..deck[placed.id].dots.num_tasks();
            let done = tasks.filter(|&task| placed.missing.task(task).is_none());
            completed.extend(done.map(|task| (placed.id, task)));
        }
        completed.sort_unstable();
        completed
    }
}

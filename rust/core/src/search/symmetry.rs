//! The canonical form in which a position is searched. Positions that differ only in a display's
//! rotation, reflection or order of placement have the same form, and so get the same values.

use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::rules::{Cell, Move, TileId};

/// One of the eight rotations and reflections of a display about its origin. Its bits say whether
/// to swap x and y, and then whether to negate each.
#[derive(Clone, Copy)]
pub struct Symmetry(u8);

impl Symmetry {
    fn apply(self, Cell { x, y }: Cell) -> Cell {
        let (x, y) = if self.0 & 1 == 0 { (x, y) } else { (y, x) };
        Cell { x: if self.0 & 2 == 0 { x } else { -x }, y: if self.0 & 4 == 0 { y } else { -y } }
    }

    fn inverse(self) -> Self {
        // Only the two quarter turns differ from their inverses.
        Self(if matches!(self.0, 3 | 5) { self.0 ^ 6 } else { self.0 })
    }
}

pub struct Canonical<M: Mask> {
    /// The order of placement is canonical too, because the evaluator sees only the first tasks of
    /// a crowded display.
    pub state: State<M>,
    /// For each player, the symmetries that map their display to its canonical form. A single tile
    /// has eight, and a row has two.
    symmetries: Vec<Vec<Symmetry>>,
}

impl<M: Mask> Canonical<M> {
    pub fn of(original: &State<M>) -> Self {
        let (mut state, mut symmetries) = (original.clone(), Vec::new());
        for display in &mut state.displays {
            let mut rest = Vec::from_iter(display.placed().map(|tile| (tile.id, tile.cell)));
            rest.sort_unstable_by_key(|&(id, _)| id);
            let mut fitting = Vec::from_iter((0..8).map(Symmetry));
            for &(id, cell) in &rest {
                let key = |symmetry: &Symmetry| order(Move::Place(id, symmetry.apply(cell)));
                let least = fitting.iter().map(key).min();
                fitting.retain(|symmetry| Some(key(symmetry)) == least);
            }
            rest.iter_mut().for_each(|(_, cell)| *cell = fitting[0].apply(*cell));
            display.clear();
            while let Some(next) = rest.iter().position(|&(_, cell)| display.grid.is_free(cell)) {
                let (id, cell) = rest.remove(next);
                display.place(&original.deck[id], cell);
            }
            symmetries.push(fitting);
        }
        Self { state, symmetries }
    }

    /// The canonical form of a move in the original position, and the symmetry that maps it there.
    pub fn image(&self, chosen: Move) -> (Move, Symmetry) {
        let images = self.symmetries[self.state.table.current_player()].iter().map(|&symmetry| {
            let Move::Place(tile, cell) = chosen else { return (chosen, symmetry) };
            (Move::Place(tile, symmetry.apply(cell)), symmetry)
        });
        images.min_by_key(|&(image, _)| order(image)).expect("one symmetry always fits")
    }

    /// Maps a line back to the original position, given the symmetry of its first move.
    pub fn original(&self, line: &[Move], first: Symmetry) -> Vec<Move> {
        let (mut table, mover) = (self.state.table, self.state.table.current_player());
        let restore = |&chosen: &Move| {
            let Move::Place(tile, cell) = chosen else { return chosen };
            let player = table.current_player();
            table.take(&self.state.deck[tile], 0);
            let symmetry = if player == mover { first } else { self.symmetries[player][0] };
            Move::Place(tile, symmetry.inverse().apply(cell))
        };
        line.iter().map(restore).collect()
    }
}

/// Sorts placements by tile and in reading order, and the one other legal move after them.
pub fn order(chosen: Move) -> (TileId, i16, i16) {
    match chosen {
        Move::Place(tile, cell) => (tile, cell.y, cell.x),
        _ => (TileId(u16::MAX), 0, 0),
    }
}

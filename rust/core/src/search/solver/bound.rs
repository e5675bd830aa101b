//! Upper bounds on the tasks that some new tiles can complete, without placing any.

use crate::rules::display::{Contact, Display};
use crate::rules::mask::Mask;
use crate::rules::tasks::Dots;
use crate::rules::{Cell, Color, Deck, Tile, TileId};
use crate::support::cpu::accelerated;

/// A bound from colors alone: an older tile can only gain support in the colors of the new tiles.
pub fn by_colors<M: Mask>(deck: &Deck, display: &Display<M>, tiles: &[TileId]) -> usize {
    accelerated(
        #[inline(always)]
        || {
            let (mut bound, mut served) = (0, M::EMPTY);
            for &id in tiles {
                served |= display.wanting[deck[id].color as usize];
                bound += deck[id].dots.num_tasks();
            }
            let support = full_support(deck, tiles.iter());
            for index in served.members() {
                let missing = display.tiles[index].missing;
                bound += missing.num_tasks() - missing.without(support).num_tasks();
            }
            bound
        },
    )
}

/// Each free cell with the bound for putting the first tile there, highest first.
pub fn by_cells<M: Mask>(
    deck: &Deck,
    display: &Display<M>,
    tiles: &[TileId],
) -> Vec<(usize, Cell)> {
    accelerated(
        #[inline(always)]
        || {
            let first = Contribution::new(deck, tiles, 0);
            let mut rest =
                Vec::from_iter((1..tiles.len()).map(|i| (Contribution::new(deck, tiles, i), 0)));
            let mut bounds = Vec::with_capacity(display.grid.num_free());
            for cell in display.grid.free_cells() {
                let contact = display.contact(cell);
                bounds.push((first.on(display, &contact), cell));
                for (contribution, most) in &mut rest {
                    *most = contribution.on(display, &contact).max(*most);
                }
            }
            let of_rest: usize = rest.iter().map(|(_, most)| most).sum();
            bounds.iter_mut().for_each(|(bound, _)| *bound += of_rest);
            bounds.sort_by_key(|&(bound, _)| std::cmp::Reverse(bound));
            bounds
        },
    )
}

/// One new tile's contribution to a bound, assuming that the other new tiles serve every dot of
/// their colors.
struct Contribution<'a> {
    tile: &'a Tile,
    /// The support that the other new tiles give to this tile's own tasks.
    own: Dots,
    /// The support that the other new tiles give to older tasks. A task that needs several colors
    /// is credited only to the first of them, so this leaves out the colors that come before this
    /// tile's.
    older: Dots,
    /// Like `older`, but also without this tile's color.
    later: Dots,
}

impl<'a> Contribution<'a> {
    #[inline(always)]
    fn new(deck: &'a Deck, tiles: &[TileId], index: usize) -> Self {
        let tile = &deck[tiles[index]];
        let own = full_support(deck, tiles[..index].iter().chain(&tiles[index + 1..]));
        let before = tiles.iter().take_while(|&&id| deck[id].color != tile.color);
        let older = own.without(full_support(deck, before));
        Self { tile, own, older, later: older.without(Dots::support(tile.color, 4)) }
    }

    /// The most tasks that this tile can contribute on the cell of `contact`.
    #[inline(always)]
    fn on<M: Mask>(&self, display: &Display<M>, contact: &Contact<M>) -> usize {
        let open = Display::missing_on(self.tile, contact).without(self.own);
        let mut tasks = self.tile.dots.num_tasks() - open.num_tasks();
        display.for_each_served(
            contact,
            self.tile.color,
            #[inline(always)]
            |older, missing| {
                let before = older.missing.without(self.later);
                tasks += before.num_tasks() - missing.without(self.older).num_tasks();
            },
        );
        tasks
    }
}

/// A support that serves every dot in the colors of these tiles.
#[inline(always)]
fn full_support<'a>(deck: &Deck, tiles: impl Iterator<Item = &'a TileId>) -> Dots {
    let mut counts = [0; Color::ALL.len()];
    tiles.for_each(|&id| counts[deck[id].color as usize] = 4);
    Dots::supports(counts)
}

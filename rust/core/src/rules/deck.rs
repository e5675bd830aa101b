//! The tiles that a game is played with.

use std::ops::Index;
use std::sync::{Arc, LazyLock};

use super::error::require;
use super::solo;
use super::{SetupError, Task, Tile, TileId};

pub(crate) const MAX_TILES: usize = 128;

/// From 1 to 128 tiles with distinct ids.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Deck {
    tiles: Vec<Tile>,
    /// For each id up to the highest, its index in `tiles`, or `u8::MAX`.
    indexes: Vec<u8>,
    ascending_costs: Vec<u8>,
}

impl Deck {
    /// A deck of these tiles, in any order.
    pub fn new(mut tiles: Vec<Tile>) -> Result<Arc<Self>, SetupError> {
        require((1..=MAX_TILES).contains(&tiles.len()), "a deck must have 1 to 128 tiles")?;
        tiles.sort_by_key(Tile::id);
        let mut indexes = Vec::new();
        for (index, tile) in tiles.iter().enumerate() {
            if indexes.len() > tile.id.0.into() {
                return Err(SetupError::Tile(tile.id));
            }
            indexes.resize(tile.id.0.into(), u8::MAX);
            indexes.push(index as u8);
        }
        let mut ascending_costs: Vec<u8> = tiles.iter().map(Tile::cost).collect();
        ascending_costs.sort_unstable();
        Ok(Arc::new(Self { tiles, indexes, ascending_costs }))
    }

    /// The 68 tiles of the published game.
    pub fn standard() -> Arc<Self> {
        static STANDARD: LazyLock<Arc<Deck>> = LazyLock::new(|| {
            let tiles = include_str!("tiles.csv").lines().skip(1).map(parse_row);
            tiles.collect::<Option<_>>().and_then(|t| Deck::new(t).ok()).expect("a valid tile list")
        });
        STANDARD.clone()
    }

    /// The tiles, by ascending id.
    #[inline(always)]
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The cost of the most expensive tile.
    #[inline(always)]
    pub(crate) fn highest_cost(&self) -> u8 {
        self.ascending_costs[self.tiles.len() - 1]
    }

    /// An upper bound on the score of a solo game with this deck.
    pub fn worst_score(&self) -> u16 {
        solo::worst_score(&self.ascending_costs)
    }

    /// The index of a tile in [`Deck::tiles`], if it is in the deck.
    #[inline(always)]
    pub fn index_of(&self, id: TileId) -> Option<usize> {
        self.indexes.get(usize::from(id.0)).filter(|&&index| index != u8::MAX).map(|&i| i.into())
    }

    /// An upper bound on the moves in a game. Every refill by choice draws at least nine tiles,
    /// except possibly the last.
    pub fn most_moves(&self) -> usize {
        self.tiles.len() + self.tiles.len().div_ceil(9)
    }

    /// Like [`Deck::index_of`], for a tile that is known to be in the deck.
    #[inline(always)]
    pub(crate) fn rank(&self, id: TileId) -> usize {
        self.indexes[usize::from(id.0)].into()
    }

    /// An upper bound on the number of tiles that a display can reach.
    ///
    /// A solo game fills the wheel twice. With more players, whoever takes a tile has the lowest
    /// time, and so has spent at most an even share of the deck's cost.
    pub(crate) fn largest_display(&self, num_players: usize, tiles_now: usize) -> usize {
        if num_players == 1 {
            return (tiles_now + 22).min(self.tiles.len());
        }
        let costs = self.ascending_costs.iter().map(|&cost| usize::from(cost));
        let mut share = costs.clone().sum::<usize>() / num_players;
        let affordable = costs.map_while(|cost| share.checked_sub(cost).map(|left| share = left));
        tiles_now.max(affordable.count() + 1)
    }
}

impl Index<TileId> for Deck {
    type Output = Tile;

    /// The tile with this id. Panics if there is none.
    #[inline(always)]
    fn index(&self, id: TileId) -> &Tile {
        &self.tiles[self.rank(id)]
    }
}

fn parse_row(row: &str) -> Option<Tile> {
    let mut fields = row.split(',');
    let id = TileId(fields.next()?.parse().ok()?);
    let color = fields.next()?.parse().ok()?;
    let cost = fields.next()?.parse().ok()?;
    let tasks: Result<Vec<Task>, _> = fields.filter(|f| !f.is_empty()).map(str::parse).collect();
    Tile::new(id, color, cost, &tasks.ok()?).ok()
}

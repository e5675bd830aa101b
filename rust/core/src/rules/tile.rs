//! Colors and tiles.

use super::error::require;
use super::tasks::Dots;
use super::{SetupError, Task};

/// The color of a tile or of a dot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Color {
    /// Written `T`.
    #[default]
    Turquoise,
    /// Written `B`.
    Blue,
    /// Written `R`.
    Red,
    /// Written `Y`.
    Yellow,
}

impl Color {
    /// All colors, in the order that arrays use.
    pub const ALL: [Self; 4] = [Self::Turquoise, Self::Blue, Self::Red, Self::Yellow];
}

/// A number from 1 to 9999 that identifies a tile within its deck.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileId(pub u16);

/// A tile: a color, a cost and up to three tasks. It prints as `#15 T6 BB YY R`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    pub(crate) id: TileId,
    pub(crate) color: Color,
    pub(crate) cost: u8,
    pub(crate) dots: Dots,
    /// The same dots as a count for each task and color, which vectors can load directly.
    pub(crate) needs: [[u8; 4]; 3],
}

impl Tile {
    /// A tile with an id from 1 to 9999 and a cost from 1 to 99.
    pub fn new(id: TileId, color: Color, cost: u8, tasks: &[Task]) -> Result<Self, SetupError> {
        require((1..=9999).contains(&id.0), "a tile's id must be from 1 to 9999")?;
        require((1..=99).contains(&cost), "a tile's cost must be from 1 to 99")?;
        require(tasks.len() <= 3, "a tile can have at most 3 tasks")?;
        let dots = Dots::of_tasks(tasks);
        Ok(Self { id, color, cost, dots, needs: [0, 1, 2].map(|task| dots.counts(task)) })
    }

    /// The tile's id.
    pub fn id(&self) -> TileId {
        self.id
    }

    /// The tile's color.
    pub fn color(&self) -> Color {
        self.color
    }

    /// The time that taking the tile costs.
    pub fn cost(&self) -> u8 {
        self.cost
    }

    /// The tile's tasks, in order.
    pub fn tasks(&self) -> impl Iterator<Item = Task> {
        (0..3).map_while(|index| self.dots.task(index))
    }
}

//! An unofficial rules engine for the board game Nova Luna, for 1 to 4 players.
//!
//! ```
//! use nova_luna::{Bot, Game, SplitMix64};
//!
//! let mut game = Game::builder().num_players(2).seed(7).build()?;
//! game.play("24@0,0".parse()?)?;
//! assert_eq!(game.last_event().map(|event| event.player), Some(0));
//!
//! let mut rng = SplitMix64::new(0);
//! while let Some(chosen) = Bot::Greedy.choose(&game, rng.next_u64()) {
//!     game.play(chosen)?;
//! }
//! assert!(game.table().winner().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod arrange;
pub mod encoding;
pub mod features;
pub mod features_v2;
pub mod mcts;
pub mod search;

mod batch;
mod bots;
mod kernel;
mod notation;
mod rules;
mod simulate;
mod support;

pub use batch::{Batch, LengthError, StepError};
pub use bots::{Bot, Level};
pub use notation::ParseError;
pub use rules::{
    Cell, Color, Deck, DisplaySummary, Ending, Event, Game, GameBuilder, Layout, LayoutError, Move,
    PHASE_DISCS, Refusal, SetupError, Table, Task, TaskStatus, Tile, TileId, Wheel, starting_discs,
};
pub use simulate::{Outcome, Run};
pub use support::rng::SplitMix64;

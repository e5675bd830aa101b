//! An unofficial rules engine for the board game Nova Luna, for 1 to 4 players.
//!
//! ```
//! use nova_luna::{Bot, Deck, Game, SplitMix64};
//!
//! let mut game = Game::new(Deck::standard(), 2, 20, &[], 7)?;
//! let mut rng = SplitMix64::new(0);
//! while let Some(chosen) = Bot::Greedy.choose(&game, rng.next_u64()) {
//!     game.play(chosen)?;
//! }
//! assert!(game.table().winner().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod arrange;
pub mod encoding;
pub mod search;

mod batch;
mod bots;
mod cpu;
mod deck;
mod display;
mod error;
mod game;
mod grid;
mod mask;
mod moves;
mod pile;
mod rng;
mod simulate;
mod solo;
mod state;
mod survey;
mod table;
mod tasks;
mod threads;
mod tile;
mod track;
mod wheel;

pub use batch::Batch;
pub use bots::Bot;
pub use deck::Deck;
pub use error::SetupError;
pub use game::Game;
pub use grid::Cell;
pub use moves::{Move, Refusal};
pub use rng::SplitMix64;
pub use simulate::{Outcome, Run};
pub use state::Layout;
pub use survey::Survey;
pub use table::Table;
pub use tasks::Task;
pub use tile::{Color, Tile, TileId};
pub use wheel::Wheel;

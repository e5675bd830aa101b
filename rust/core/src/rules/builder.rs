//! A builder for new games.

use std::sync::Arc;

use super::error::require;
use super::{Deck, Game, SetupError, TileId, starting_discs};

/// The options for a new game. The defaults are two players, the standard deck and seed 0.
///
/// ```
/// use nova_luna::Game;
///
/// let game = Game::builder().num_players(3).first_game(true).seed(7).build()?;
/// assert_eq!(game.table().discs(), 17);
/// # Ok::<(), nova_luna::SetupError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct GameBuilder {
    deck: Arc<Deck>,
    num_players: usize,
    discs: Option<u8>,
    first_game: bool,
    handicap: Vec<u8>,
    top: Vec<TileId>,
    seed: u64,
}

impl Default for GameBuilder {
    fn default() -> Self {
        let deck = Deck::standard();
        let (handicap, top) = (Vec::new(), Vec::new());
        Self { deck, num_players: 2, discs: None, first_game: false, handicap, top, seed: 0 }
    }
}

impl Game {
    /// Returns a builder for a new game.
    pub fn builder() -> GameBuilder {
        GameBuilder::default()
    }
}

impl GameBuilder {
    /// The tiles to play with.
    pub fn deck(self, deck: Arc<Deck>) -> Self {
        Self { deck, ..self }
    }

    /// From 1 (solo) to 4.
    pub fn num_players(self, num_players: usize) -> Self {
        Self { num_players, ..self }
    }

    /// The discs per player, from 1 to 99. The default is [`starting_discs`].
    pub fn discs(self, discs: u8) -> Self {
        Self { discs: Some(discs), ..self }
    }

    /// Whether to use the first-game rule, which gives three or four players fewer discs.
    pub fn first_game(self, first_game: bool) -> Self {
        Self { first_game, ..self }
    }

    /// How many fewer discs each player starts with.
    pub fn handicap(self, handicap: impl IntoIterator<Item = u8>) -> Self {
        Self { handicap: handicap.into_iter().collect(), ..self }
    }

    /// The top tiles of the pile, or all of them, before the wheel is filled.
    pub fn pile(self, top: impl IntoIterator<Item = TileId>) -> Self {
        Self { top: top.into_iter().collect(), ..self }
    }

    /// The seed that shuffles the rest of the pile.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Creates the game. Fails if an option is out of range or conflicts with another.
    pub fn build(&self) -> Result<Game, SetupError> {
        let Self { num_players, discs, first_game, .. } = *self;
        require(!first_game || discs.is_none(), "discs and first_game cannot both be set")?;
        require(!first_game || num_players != 1, "first_game does not apply to a solo game")?;
        let discs = discs.or(starting_discs(num_players, first_game)).unwrap_or_default();
        let mut game = Game::new(self.deck.clone(), num_players, discs, &self.top, self.seed)?;
        game.set_handicap(&self.handicap).map(|()| game)
    }
}

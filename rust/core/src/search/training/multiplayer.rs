//! A multiplayer game as seen by self-play.

use std::cmp::Reverse;

use super::{policy_features, state_of};
use crate::rules::mask::Narrow;
use crate::rules::state::State;
use crate::rules::{Cell, Game, Move, Table, TileId};
use crate::search::eval::features::display;
use crate::search::eval::features::multiplayer::Situation;
use crate::search::eval::{Embedding, Evaluator, WinProbabilities, count_colors};
use crate::search::multiplayer::positions::{Positions, Settings};
use crate::search::multiplayer::tree::Tree;
use crate::search::params::{plans, tree};
use crate::search::variations::placed;
use crate::support::cpu::vectorized;

/// A position, which may have a draw pending.
pub struct MultiplayerPosition<'a> {
    evaluator: &'a Evaluator,
    state: State<Narrow>,
    unseen: [u8; 4],
    embeddings: Vec<Embedding<'a>>,
    /// The features of each display by itself.
    displays: Vec<Vec<u16>>,
}

impl<'a> MultiplayerPosition<'a> {
    /// The position of a game.
    pub fn new(evaluator: &'a Evaluator, game: Game) -> Self {
        let state = state_of(game);
        let embeddings = state.displays.iter().map(|display| evaluator.embed(display)).collect();
        let displays =
            (0..state.displays.len()).map(|player| display_features(&state, player)).collect();
        Self { evaluator, unseen: unseen(&state), state, embeddings, displays }
    }

    /// The table.
    pub fn table(&self) -> &Table {
        &self.state.table
    }

    /// The mover's best cells for a tile according to the policy. A cell that places the last disc
    /// comes first.
    pub fn best_cells(&self, tile: TileId, count: usize) -> Vec<Cell> {
        let State { deck, table, .. } = &self.state;
        let discs_left = usize::from(table.discs_left(table.current_player()));
        let mut ranked =
            self.evaluator.rank_cells((table, self.state.display()), &deck[tile], discs_left);
        ranked.sort_by_key(|at| Reverse(if at.tasks < discs_left { at.output } else { i32::MAX }));
        ranked.into_iter().take(count).map(|at| at.cell).collect()
    }

    /// One of the mover's free cells, picked by 64 random bits.
    pub fn random_cell(&self, bits: u64) -> Cell {
        let grid = &self.state.display().grid;
        grid.free_cell(crate::support::rng::below(bits, grid.num_free()))
    }

    /// The value network's estimate, or the result of a finished game.
    pub fn value(&self) -> WinProbabilities {
        self.value_with(&self.state.table, &self.embeddings[self.state.table.current_player()])
    }

    /// The value after a legal move, before any draw.
    pub fn value_after(&self, chosen: Move) -> WinProbabilities {
        let mut table = self.state.table;
        let Move::Place(tile, cell) = chosen else {
            table.call_for_refill();
            return self.value_with(&table, &self.embeddings[table.current_player()]);
        };
        let display = placed(self.state.display(), &self.state.deck[tile], cell);
        table.take(&self.state.deck[tile], display.num_completed);
        self.value_with(&table, &self.evaluator.embed(&display))
    }

    fn value_with(&self, table: &Table, movers: &Embedding) -> WinProbabilities {
        let embeddings = std::array::from_fn(|player| {
            let is_rival = player != self.state.table.current_player();
            self.embeddings.get(player).filter(|_| is_rival).unwrap_or(movers)
        });
        self.evaluator.win_probabilities((&self.state.deck, table, self.unseen), embeddings)
    }

    /// The best move and its value after this many tree expansions. `seed` determines the sampled
    /// piles.
    pub fn search(&self, expansions: usize, seed: u64) -> (Move, WinProbabilities) {
        let settings = Settings { widths: plans::SELF_PLAY, max_bytes: usize::MAX, seed };
        let positions = &mut Positions::new(&self.state, self.evaluator, settings);
        let mut tree = Tree::new(positions, None, tree::SELF_PLAY);
        for _ in 0..expansions {
            if tree.can_grow(usize::MAX) {
                tree.grow(positions);
            }
        }
        (tree.line(positions, false)[0], tree.value())
    }

    /// The value after the pending draw, from a pile shuffled by `seed`.
    pub fn value_after_draw(&self, seed: u64) -> WinProbabilities {
        let (State { deck, table, .. }, pile) = (&self.state, self.state.sampled_pile(seed));
        let mut table = *table;
        table.draw(pile.tiles());
        let unseen = count_colors(deck, &pile.tiles()[pile.tiles().len() - table.pile_size()..]);
        let embeddings = std::array::from_fn(|p| &self.embeddings[p % table.num_players()]);
        self.evaluator.win_probabilities((deck, &table, unseen), embeddings)
    }

    /// Runs `work` on the position after the mover calls for a refill but before the draw, and then
    /// restores the position.
    pub fn with_refill_called<R>(&mut self, work: impl FnOnce(&Self) -> R) -> R {
        let table = self.state.table;
        self.state.table.call_for_refill();
        let result = work(self);
        self.state.table = table;
        result
    }

    /// Plays a legal move, without the draw that may follow.
    pub fn make_move(&mut self, chosen: Move) {
        let mover = self.state.table.current_player();
        self.state.make_move(chosen);
        self.embeddings[mover] = self.evaluator.embed(&self.state.displays[mover]);
        self.displays[mover] = display_features(&self.state, mover);
    }

    /// Whether a draw is pending.
    pub fn awaits_draw(&self) -> bool {
        self.state.table.awaits_draw
    }

    /// Makes the pending draw, if any, and returns whether there was one.
    pub fn draw(&mut self) -> bool {
        let was_awaited = self.state.table.awaits_draw;
        if was_awaited {
            self.state.table.draw(self.state.pile.tiles());
            self.unseen = unseen(&self.state);
        }
        was_awaited
    }

    /// The bucket of the value network, and each player's features.
    pub fn value_features(&self) -> (usize, Vec<Vec<u16>>) {
        let State { deck, table, .. } = &self.state;
        vectorized!(simd => {
            let situation = Situation::new(deck, table, self.unseen, #[inline(always)] |player, tile| {
                self.embeddings[player].fit(simd, tile)
            });
            let mut players = Vec::with_capacity(self.displays.len());
            for (player, of_display) in self.displays.iter().enumerate() {
                let mut features = Vec::with_capacity(of_display.len() + 96);
                features.extend_from_slice(of_display);
                situation.extract(simd, player, &self.embeddings[player].frontier, &mut features);
                players.push(features);
            }
            (situation.bucket(), players)
        })
    }

    /// The features of a legal placement.
    pub fn policy_features(&self, tile: TileId, cell: Cell) -> Vec<u16> {
        policy_features(&self.state, tile, cell)
    }
}

fn unseen(state: &State<Narrow>) -> [u8; 4] {
    count_colors(&state.deck, &state.pile.tiles()[state.num_drawn()..])
}

fn display_features(state: &State<Narrow>, player: usize) -> Vec<u16> {
    let (display, mut features) = (&state.displays[player], Vec::with_capacity(128));
    vectorized!(simd => display::extract(simd, display, &mut Default::default(), &mut features));
    features
}

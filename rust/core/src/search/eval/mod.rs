//! The evaluator: a value network that evaluates positions, and a policy network that ranks cells.

mod advantage;
pub mod features;
pub mod network;
pub mod quick;
pub mod weights;

use std::cell::Cell as Memo;
use std::sync::LazyLock;

use fearless_simd::Simd;

use crate::kernel::{self, LANES};
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::solo::{PHASE_DISCS, SOLO_DISCS};
use crate::rules::track::MAX_PLAYERS;
use crate::rules::{Cell, Deck, Table, Tile, TileId};
use crate::support::cpu::vectorized;
pub use advantage::Rival;
use features::frontier::{Fit, Frontier};
use features::multiplayer::Situation;
use features::placement::{self, Placements};
use network::{Features, Network, OUTPUT_SCALE, Row, UNITS_PER_VECTOR};
use weights::{Mode, POLICY_UNITS, VALUE_UNITS};

/// A solo score in fixed point. Lower is better.
pub type Points = i32;
/// The number of points that corresponds to an output of 1 from a solo network.
pub const POINTS_PER_OUTPUT: i32 = 4;
/// One point of score.
pub const POINT: Points = OUTPUT_SCALE / POINTS_PER_OUTPUT;
/// The approximate cost of placing a disc in solo. The value network learns the difference.
const POINTS_PER_DISC: Points = 3 * POINT;

/// Each player's probability of winning.
pub type WinProbabilities = [f32; MAX_PLAYERS];

const VALUE_VECTORS: usize = VALUE_UNITS / UNITS_PER_VECTOR;
const POLICY_VECTORS: usize = POLICY_UNITS / UNITS_PER_VECTOR;

/// The two networks of one mode of play.
pub struct Evaluator {
    value: Network<VALUE_VECTORS>,
    policy: Network<POLICY_VECTORS>,
}

/// A cell for a tile, with the policy's output for it.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub cell: Cell,
    /// The output of the policy network.
    pub output: i32,
    /// The number of tasks that the tile completes there.
    pub tasks: usize,
}

/// Everything that the multiplayer value network needs to know about a display. It does not depend
/// on the table.
#[derive(Clone)]
pub struct Embedding<'a> {
    network: &'a Network<VALUE_VECTORS>,
    /// The hidden layer for the features of the display alone.
    sums: Row<VALUE_VECTORS>,
    pub frontier: Frontier,
    /// A cache of recent fits, keyed by tile id. Ids are never 0, so 0 marks an empty entry.
    fits: [Memo<(TileId, Fit)>; 32],
}

impl Embedding<'_> {
    #[inline(always)]
    pub fn fit<S: Simd>(&self, simd: S, tile: &Tile) -> Fit {
        let memo = &self.fits[usize::from(tile.id.0) % self.fits.len()];
        if memo.get().0 != tile.id {
            memo.set((tile.id, self.frontier.fit(simd, tile)));
        }
        memo.get().1
    }

    /// Recomputes the embedding for another display.
    pub(super) fn set<M: Mask>(&mut self, display: &Display<M>) {
        vectorized!(simd => {
            let mut accumulator = self.network.accumulator(simd, &Row::ZERO);
            features::display::extract(simd, display, &mut self.frontier, &mut accumulator);
            (self.sums, self.fits) = (accumulator.to_row(), Default::default());
        });
    }
}

impl Evaluator {
    /// Reads the value network and then the policy network. Panics if weights are missing.
    pub fn new(mode: Mode, mut weights: impl Iterator<Item = i16>) -> Self {
        let [value, policy] = mode.shapes();
        Self {
            value: Network::read(&mut weights, value),
            policy: Network::read(&mut weights, policy),
        }
    }

    /// The evaluator with the built-in weights.
    pub fn built_in(mode: Mode) -> &'static Self {
        static SOLO: LazyLock<Evaluator> = LazyLock::new(|| Evaluator::load(Mode::Solo));
        static MORE: LazyLock<Evaluator> = LazyLock::new(|| Evaluator::load(Mode::Multiplayer));
        if mode == Mode::Solo { &SOLO } else { &MORE }
    }

    fn load(mode: Mode) -> Self {
        Self::new(mode, mode.built_in().weights())
    }

    /// Runs the policy for each of these tiles on each free cell, and appends the results to `out`
    /// by tile and then by cell. Several tiles share most of the work.
    pub(super) fn rank_placements<M: Mask>(
        &self,
        (table, display): (&Table, &Display<M>),
        tiles: &[&Tile],
        discs_left: usize,
        out: &mut Vec<Placement>,
    ) {
        let (start, cells) = (out.len(), display.grid.num_free());
        out.resize(start + tiles.len() * cells, Placement::default());
        let out = &mut out[start..];
        vectorized!(simd => kernel::for_each_block(simd, display, #[inline(always)] |block| {
            let mut placements = Placements::of(block);
            placements.find_edges();
            for (number, tile) in tiles.iter().enumerate() {
                let mut of_tile = self.policy.accumulator(simd, &Row::ZERO);
                placement::extract_tile(tile, table, &mut of_tile);
                let mut sums = [of_tile.to_row(); LANES];
                let (common, tasks) = placements.extract(tile, discs_left, #[inline(always)] |lane, feature| {
                    let mut accumulator = self.policy.accumulator(simd, &sums[lane]);
                    accumulator.add(feature);
                    sums[lane] = accumulator.to_row();
                });
                let out = &mut out[number * cells + block.first..][..block.len];
                for (lane, placement) in (0..LANES).zip(out) {
                    let mut accumulator = self.policy.accumulator(simd, &sums[lane]);
                    for features in &common {
                        accumulator.add(features[lane].into());
                    }
                    let (cell, output) = (block.cell(lane), accumulator.output(0));
                    *placement = Placement { cell, output, tasks: tasks[lane].into() };
                }
            }
        }));
    }

    /// The policy's results for one tile on each free cell.
    pub(super) fn rank_cells<M: Mask>(
        &self,
        position: (&Table, &Display<M>),
        tile: &Tile,
        discs_left: usize,
    ) -> Vec<Placement> {
        let mut placements = Vec::new();
        self.rank_placements(position, &[tile], discs_left, &mut placements);
        placements
    }

    pub(super) fn embed<M: Mask>(&self, display: &Display<M>) -> Embedding<'_> {
        let mut embedding = self.blank();
        embedding.set(display);
        embedding
    }

    /// An embedding that has yet to be set.
    pub(super) fn blank(&self) -> Embedding<'_> {
        let (frontier, fits) = Default::default();
        Embedding { network: &self.value, sums: Row::ZERO, frontier, fits }
    }

    /// The win probabilities at a multiplayer table, which may have a draw pending. `unseen` counts
    /// the pile by color, and `embeddings` has one entry per player.
    pub(super) fn win_probabilities(
        &self,
        (deck, table, unseen): (&Deck, &Table, [u8; 4]),
        embeddings: [&Embedding; MAX_PLAYERS],
    ) -> WinProbabilities {
        if let Some(winner) = table.winner() {
            return std::array::from_fn(|player| f32::from(player == winner));
        }
        let mut logits = self.logits((deck, table, unseen), embeddings);
        softmax(&mut logits[..table.num_players()]);
        logits
    }

    /// The logits behind [`Evaluator::win_probabilities`]. The game must not be over.
    fn logits(
        &self,
        (deck, table, unseen): (&Deck, &Table, [u8; 4]),
        embeddings: [&Embedding; MAX_PLAYERS],
    ) -> [f32; MAX_PLAYERS] {
        vectorized!(simd => {
            let situation = Situation::new(deck, table, unseen, #[inline(always)] |player, tile| {
                embeddings[player].fit(simd, tile)
            });
            let mut logits = [0.0; MAX_PLAYERS];
            for player in 0..table.num_players() {
                let mut sums = self.value.accumulator(simd, &embeddings[player].sums);
                situation.extract(simd, player, &embeddings[player].frontier, &mut sums);
                logits[player] = sums.squared_output(situation.bucket()) as f32 / OUTPUT_SCALE as f32;
            }
            logits
        })
    }

    /// The expected final score of a solo game, which may have a draw pending.
    pub(super) fn expected_score<M: Mask>(
        &self,
        deck: &Deck,
        table: &Table,
        display: &Display<M>,
    ) -> Points {
        if let Some(score) = table.score() {
            return Points::from(score) * POINT;
        }
        vectorized!(simd => {
            let mut sums = self.value.accumulator(simd, &Row::ZERO);
            features::solo::extract(simd, deck, table, display, &mut sums);
            let output = sums.squared_output(features::solo::stage(table));
            points_paid(table) + (rough_points_left(table) + output).max(1)
        })
    }
}

/// What a unit of cost adds to a solo score. Tiles of phase 1 count in both phases.
pub fn points_per_cost(table: &Table) -> Points {
    if table.note().is_none() { 2 * POINT } else { POINT }
}

/// The part of a solo score that is already fixed.
pub fn points_paid(table: &Table) -> Points {
    let solo = table.solo.unwrap_or_default();
    Points::from(solo.cost) * points_per_cost(table) + Points::from(solo.note.unwrap_or(0)) * POINT
}

/// A rough estimate of the rest of a solo score, from the discs left. The discs of phase 1 count
/// twice.
pub fn rough_points_left(table: &Table) -> Points {
    let left = table.discs_left(0);
    let twice =
        if table.note().is_none() { left.saturating_sub(SOLO_DISCS - PHASE_DISCS) } else { 0 };
    POINTS_PER_DISC * Points::from(left + twice)
}

/// Counts tiles by color.
pub fn count_colors(deck: &Deck, tiles: &[TileId]) -> [u8; 4] {
    let mut counts = [0; 4];
    tiles.iter().for_each(|&id| counts[deck[id].color as usize] += 1);
    counts
}

/// Turns logits into probabilities, none of which is 0.
#[inline(always)]
pub fn softmax(logits: &mut [f32]) {
    let highest = logits.iter().fold(f32::MIN, |a, &b| a.max(b));
    let mut total = 0.0;
    for logit in logits.iter_mut() {
        *logit = decay(highest - *logit);
        total += *logit;
    }
    logits.iter_mut().for_each(|weight| *weight /= total);
}

/// Approximates `exp(-x)` for `x >= 0`. The standard `exp` does not give identical results on all
/// platforms.
#[inline(always)]
pub fn decay(x: f32) -> f32 {
    let step = x.min(60.0) / 16.0;
    let root = (1.0 + step * (1.0 + step * (0.5 + step / 6.0))).recip();
    (0..4).fold(root, |power, _| power * power)
}

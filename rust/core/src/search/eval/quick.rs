//! Picks a strong move in microseconds, without a search.
//!
//! The policy network ranks the cells for each tile on offer, and the value network evaluates each
//! tile's best cell. It then evaluates a few more, choosing those that the policy rates as most
//! likely to be better.

use arrayvec::ArrayVec;

use super::features::frontier::MAX_TASKS;
use super::network::OUTPUT_SCALE;
use super::weights::Mode;
use super::{Embedding, Evaluator, Placement, count_colors, decay, points_paid};
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::rules::{Move, Table, Tile};
use crate::search::symmetry::Canonical;
use crate::search::variations::place;
use crate::support::cpu::vectorized;

/// The number of cells kept per tile, and the most evaluations beyond each tile's first.
const CELLS: usize = 5;
const EXTRA_EVALUATIONS: usize = 4;
/// A cell is evaluated if the policy expects it to be within this margin of the best value.
const MARGIN: f32 = 0.3;
/// A game counts as lost below this value (a 5% chance), once some player has at most `LAST_DISCS`
/// discs left.
const LOST: f32 = -3.0;
const LAST_DISCS: u8 = 6;
/// The networks were trained on the standard deck, which has this maximum lead in time and about
/// this mean cost.
const MAX_TRAINED_LEAD: i32 = 7;
const TYPICAL_COST: f32 = 4.0;
/// The value of a move that is certain to win.
const WON: f32 = 1000.0;

/// The best cells for one tile on offer.
struct Shortlist<'a> {
    tile: &'a Tile,
    /// Best first, by the policy.
    cells: [Option<Placement>; CELLS],
    most_tasks: Placement,
    /// How many of the cells have been evaluated, and their highest value.
    evaluated: usize,
    value: f32,
}

impl<'a> Shortlist<'a> {
    /// Picks the best of a tile's placements. Among equals, the first in reading order wins.
    fn new(tile: &'a Tile, placements: &[Placement], discs_left: usize) -> Self {
        // Each key packs an output above an inverted index, so that sorting needs no branches.
        let (mut best, mut most) = ([i64::MIN; CELLS], i64::MIN);
        for (index, placement) in placements.iter().enumerate() {
            let mut key = i64::from(placement.output) << 16 | i64::from(!(index as u16));
            most = most.max(((placement.tasks as i64) << 50) + key);
            for kept in &mut best {
                (*kept, key) = (key.max(*kept), key.min(*kept));
            }
        }
        let placement = |key: i64| placements.get(usize::from(!(key as u16))).copied();
        let (mut cells, most_tasks) = (best.map(placement), placement(most).expect("a free cell"));
        if most_tasks.tasks >= discs_left {
            cells = std::array::from_fn(|rank| (rank == 0).then_some(most_tasks));
        }
        Self { tile, cells, most_tasks, evaluated: 0, value: f32::MIN }
    }

    /// The value that the policy predicts for the next cell.
    fn predicted(&self) -> Option<f32> {
        let (first, next) = (self.cells[0]?, (*self.cells.get(self.evaluated)?)?);
        let behind = (first.output - next.output) as f32 / OUTPUT_SCALE as f32;
        Some(if self.evaluated == 0 { f32::MAX } else { self.value - behind })
    }
}

/// The embeddings of the players' displays, kept from one move of a game to the next.
///
/// Within a game, a player's display is identified by its number of tiles. So a cache must not be
/// used for another game, and every move that [`best_move`] returns must be played.
#[derive(Default)]
pub struct Cache {
    /// An entry for each player and then a spare one, with the size of the display if it is valid.
    entries: Vec<(Option<usize>, Box<Embedding<'static>>)>,
}

/// Evaluates the moves of one position. A value is the logit of the mover's chance of winning, or
/// minus the score in solo. Both are in the policy's units.
struct MoveEvaluator<'a, M: Mask> {
    state: &'a State<M>,
    evaluator: &'a Evaluator,
    unseen: [u8; 4],
    /// The deck's mean cost divided by `TYPICAL_COST`, and at least 1.
    cost_scale: f32,
    /// The mover's display after the move.
    display: Display<M>,
    /// The entries of the [`Cache`]. Solo needs none.
    embeddings: &'a mut [(Option<usize>, Box<Embedding<'static>>)],
}

impl<'a, M: Mask> MoveEvaluator<'a, M> {
    fn new(state: &'a State<M>, evaluator: &'static Evaluator, cache: &'a mut Cache) -> Self {
        let unseen = count_colors(&state.deck, &state.pile.tiles()[state.num_drawn()..]);
        let embeddings = &mut cache.entries;
        if state.table.solo.is_none() {
            embeddings.resize_with(state.displays.len() + 1, || (None, evaluator.blank().into()));
        }
        for (player, (display, (len, embedding))) in
            state.displays.iter().zip(&mut *embeddings).enumerate()
        {
            if player != state.table.current_player() && *len != Some(display.len) {
                embedding.set(display);
                *len = Some(display.len);
            }
        }
        let tiles = state.deck.tiles();
        let cost: u16 = tiles.iter().map(|tile| u16::from(tile.cost)).sum();
        let cost_scale = (f32::from(cost) / tiles.len() as f32 / TYPICAL_COST).max(1.0);
        Self { state, evaluator, unseen, cost_scale, display: *state.display(), embeddings }
    }

    fn value(&mut self, chosen: Move) -> f32 {
        let (deck, mut table) = (&*self.state.deck, self.state.table);
        let mover = table.current_player();
        self.display.restore(self.state.display());
        if let Move::Place(id, cell) = chosen {
            place(&mut self.display, &deck[id], cell);
            table.take(&deck[id], self.display.num_completed);
        } else {
            table.call_for_refill();
        }
        if table.solo.is_some() {
            let points = self.evaluator.expected_score(deck, &table, &self.display);
            let paid = if table.is_over { points } else { points_paid(&table) };
            return (-paid as f32 / self.cost_scale + (paid - points) as f32) / OUTPUT_SCALE as f32;
        }
        self.embeddings[mover].0 = None;
        self.embeddings[mover].1.set(&self.display);
        if let Some(winner) = table.winner().or_else(|| self.next_winner(&table)) {
            return if winner == mover { WON } else { -WON };
        }
        let embeddings =
            std::array::from_fn(|player| &*self.embeddings[player % table.num_players()].1);
        let logits = self.evaluator.logits((deck, &table, self.unseen), embeddings);
        let rivals = (0..table.num_players()).filter(|&p| p != mover).map(|player| logits[player]);
        let highest = rivals.clone().fold(f32::MIN, f32::max);
        let total: f32 = rivals.map(|logit| decay(highest - logit)).sum();
        // The third term approximates the logarithm of the total.
        logits[mover] - highest - 2.0 * (total - 1.0) / (total + 1.0) + self.excess_lead(&table)
    }

    /// Exchanges the mover's embedding with the spare one, and returns the size field of the new one.
    fn swap_spare(&mut self) -> Option<&mut Option<usize>> {
        let (spare, players) = self.embeddings.split_last_mut()?;
        let own = &mut players[self.state.table.current_player()];
        std::mem::swap(spare, own);
        Some(&mut own.0)
    }

    /// The value of the part of the mover's lead in time that is too large for the networks to see.
    /// One unit of their output is worth about the cost of an average tile.
    fn excess_lead(&self, table: &Table) -> f32 {
        let mover = self.state.table.current_player();
        let rivals = (0..table.num_players()).filter(|&player| player != mover);
        let lead = rivals.map(|player| i32::from(table.time(player))).min().unwrap_or(0)
            - i32::from(table.time(mover));
        (lead - lead.clamp(-MAX_TRAINED_LEAD, MAX_TRAINED_LEAD)) as f32
            / (TYPICAL_COST * self.cost_scale)
    }

    /// The player to move, if they can place their last disc with a tile on offer.
    fn next_winner(&self, table: &Table) -> Option<usize> {
        let (player, deck) = (table.current_player(), &self.state.deck);
        let tasks =
            |id| vectorized!(simd => self.embeddings[player].1.fit(simd, &deck[id])).tasks();
        let wins = |id| tasks(id) >= table.discs_left(player).into();
        (!table.awaits_draw && table.wheel.offer().any(wins)).then_some(player)
    }
}

/// The best move in a game that is not over. Its state may be small. In a lost game, it places as many discs as it can.
pub fn best_move<M: Mask>(state: &State<M>, cache: &mut Cache) -> Move {
    let open_tasks = |display: &Display<M>| -> usize {
        display.placed().map(|placed| placed.missing.num_tasks()).sum()
    };
    if state.displays.iter().all(|display| open_tasks(display) + 4 < MAX_TASKS) {
        return choose(state, cache);
    }
    // The evaluator sees only the first tasks of a crowded display, so make their order canonical.
    let canonical = Canonical::of(state);
    canonical.original(
        &[choose(&canonical.state, &mut Cache::default())],
        canonical.image(Move::Refill).1,
    )[0]
}

fn choose<M: Mask>(state: &State<M>, cache: &mut Cache) -> Move {
    let table = &state.table;
    let is_solo = table.solo.is_some();
    let evaluator = Evaluator::built_in(if is_solo { Mode::Solo } else { Mode::Multiplayer });
    let discs_left = table.discs_left(table.current_player()).into();
    let (offer, mut placements) = (&state.offer()[..table.wheel.offer_size()], Vec::new());
    evaluator.rank_placements((table, state.display()), offer, discs_left, &mut placements);
    if is_solo {
        // The solo policy predicts points, and fewer points are better.
        placements.iter_mut().for_each(|placement| placement.output = -placement.output);
    }
    let by_tile = offer.iter().zip(placements.chunks(state.display().grid.num_free()));
    let mut lists: ArrayVec<_, 3> =
        ArrayVec::from_iter(by_tile.map(|(tile, cells)| Shortlist::new(tile, cells, discs_left)));
    let most_tasks = lists.iter().max_by_key(|list| (list.most_tasks.tasks, !list.tile.cost));
    let (tasks, greedy) = most_tasks
        .map(|list| (list.most_tasks.tasks, Move::Place(list.tile.id, list.most_tasks.cell)))
        .expect("a tile on offer");
    if tasks >= discs_left && !is_solo {
        return greedy;
    }

    let mut moves = MoveEvaluator::new(state, evaluator, cache);
    let mut best = table.other_move().map_or((f32::MIN, greedy), |m| (moves.value(m), m));
    // Whether the spare embedding is the one after the best move.
    let mut is_kept = false;
    for _ in 0..lists.len() + EXTRA_EVALUATIONS {
        let predictions = lists.iter_mut().filter_map(|list| Some((list.predicted()?, list)));
        let next = predictions.max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, list)) = next.filter(|(predicted, _)| *predicted > best.0 - MARGIN) else {
            break;
        };
        let Some(candidate) = list.cells[list.evaluated] else { break };
        let chosen = Move::Place(list.tile.id, candidate.cell);
        let value = moves.value(chosen);
        (list.evaluated, list.value) = (list.evaluated + 1, list.value.max(value));
        if value > best.0 {
            (best, is_kept) = ((value, chosen), true);
            moves.swap_spare();
        }
    }
    let fewest = (0..table.num_players()).map(|player| table.discs_left(player)).min();
    let is_ending = fewest <= Some(LAST_DISCS) || table.pile_size == 0;
    if !is_solo && is_ending && best.0 < LOST {
        return greedy;
    }
    if is_kept && let Some(len) = moves.swap_spare() {
        *len = Some(state.display().len + 1);
    }
    best.1
}

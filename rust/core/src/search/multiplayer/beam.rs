//! One step of the beam search that places a sequence of tiles. It prunes in three stages: entries
//! by how well the next tile fits them, their cells by the policy, and the remaining cells by the
//! value network.

use std::cmp::Reverse;

use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::rules::track::MAX_PLAYERS;
use crate::rules::wheel::SLOTS;
use crate::rules::{Cell, Move, Table, TileId};
use crate::search::eval::{Embedding, Evaluator, Placement, Rival, count_colors};
use crate::search::params::plans::*;
use crate::search::variations::{Variation, Variations, place};
use crate::support::cpu::vectorized;

/// The prior and the value of a placement that uses the last disc.
const WIN: i32 = i32::MAX;

/// An entry of the beam: one way to place a sequence.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    variation: Variation,
    /// Its value relative to the other entries for its sequence, in network output units.
    value: i32,
    pub completed: u16,
    /// For each slot of the root's wheel, a bonus to the value for how well that slot's tile would
    /// fit.
    lookahead: [u16; SLOTS],
}

impl Entry {
    /// The entry for a display with no tiles added.
    pub fn present<M: Mask>(display: &Display<M>) -> Self {
        Self { completed: display.num_completed as u16, ..Self::default() }
    }
}

/// A player's next tile, and its cell if that is given.
#[derive(Clone, Copy)]
pub struct Step {
    pub player: usize,
    pub tile: TileId,
    pub cell: Option<Cell>,
}

/// A cell for the next tile in one of the chosen entries.
#[derive(Clone, Copy)]
struct Candidate {
    /// The entry's value plus the policy's output for the cell.
    prior: i32,
    entry: u16,
    cell: Cell,
}

impl Candidate {
    /// A total order, so that the result never depends on the sorting algorithm.
    fn rank(&self) -> impl Ord + use<> {
        (Reverse(self.prior), self.entry, self.cell.y, self.cell.x)
    }
}

/// The input of a step.
pub struct Start<'a> {
    pub entries: &'a [Entry],
    /// The best display so far and its completed tasks, which new displays are compared with.
    pub embedding: &'a Embedding<'a>,
    pub completed: usize,
}

pub struct Beam<'a, M: Mask> {
    state: &'a State<M>,
    evaluator: &'a Evaluator,
    unseen: [u8; 4],
    slots: [Option<TileId>; SLOTS],
    variations: Variations,
    /// Scratch space. `displays` holds a spare display, followed by those of the chosen entries.
    chosen: Vec<Entry>,
    displays: Vec<Display<M>>,
    placements: Vec<Placement>,
    candidates: Vec<Candidate>,
    embeddings: [Box<Embedding<'a>>; 2],
    made: Vec<Entry>,
}

impl<'a, M: Mask> Beam<'a, M> {
    pub fn new(state: &'a State<M>, evaluator: &'a Evaluator) -> Self {
        Self {
            state,
            evaluator,
            unseen: count_colors(&state.deck, &state.pile.tiles()[state.num_drawn()..]),
            slots: state.table.wheel.slots(),
            variations: Variations::default(),
            chosen: Vec::new(),
            displays: Vec::new(),
            placements: Vec::new(),
            candidates: Vec::new(),
            embeddings: std::array::from_fn(|_| Box::new(evaluator.blank())),
            made: Vec::new(),
        }
    }

    /// The slot of a tile on the root's wheel.
    pub fn slot_of(&self, tile: TileId) -> Option<usize> {
        self.slots.iter().position(|&slot| slot == Some(tile))
    }

    pub fn moves(&self, entry: &Entry) -> Vec<Move> {
        self.variations.moves(entry.variation)
    }

    /// The best entry after the step, and its embedding.
    pub fn best(&mut self, start: &Start, step: Step, breadth: Breadth) -> (Entry, &Embedding<'a>) {
        self.rank(start.entries, step, breadth.entries);
        self.keep_candidates(breadth.cells);
        let mut rival = self.rival(start, step.player);
        let mut best = None::<Entry>;
        for index in 0..self.candidates.len() {
            let entry = self.entry(self.candidates[index], step, &mut rival);
            if best.is_none_or(|best| entry.value > best.value) {
                best = Some(entry);
                self.embeddings.swap(0, 1);
            }
        }
        (best.expect("a display has a free cell"), &self.embeddings[1])
    }

    /// The best entries after the step that do not place the last disc, each with its lookahead for
    /// the slots in `ahead`. There is at least one unless [`Beam::best`] places the last disc.
    pub fn expand(&mut self, start: &Start, step: Step, breadth: Breadth, ahead: u16) -> &[Entry] {
        self.rank(start.entries, step, breadth.entries);
        self.candidates.retain(|candidate| candidate.prior != WIN);
        self.keep_candidates(breadth.cells);
        let mut rival = self.rival(start, step.player);
        self.made.clear();
        for index in 0..self.candidates.len() {
            let entry = self.entry(self.candidates[index], step, &mut rival);
            self.made.push(Entry { lookahead: self.lookahead(ahead), ..entry });
        }
        // Entries with equal values are almost always mirror images.
        self.made.sort_by_key(|entry| Reverse(entry.value));
        self.made.dedup_by_key(|entry| entry.value);
        &self.made
    }

    /// The reference for comparing a player's displays. Both sides get that player's handicap.
    fn rival<'b>(&self, start: &Start<'b>, player: usize) -> Rival<'b>
    where
        'a: 'b,
    {
        let State { deck, table, .. } = self.state;
        let table = Table { handicap: [table.handicap[player]; MAX_PLAYERS], ..*table };
        Rival::new((deck, &table, self.unseen), start.embedding, start.completed)
    }

    /// The lookahead of the entry that [`Beam::entry`] made last, for the slots in `ahead`.
    fn lookahead(&self, ahead: u16) -> [u16; SLOTS] {
        vectorized!(simd => {
            let mut lookahead = [0; SLOTS];
            for slot in u64::from(ahead).members() {
                let Some(tile) = self.slots[slot] else { continue };
                let fit = self.embeddings[0].frontier.fit(simd, &self.state.deck[tile]);
                let amount = LOOKAHEAD_PER_TASK * fit.tasks() + LOOKAHEAD_PER_DOT * fit.dots();
                lookahead[slot] = amount.min(u16::MAX.into()) as u16;
            }
            lookahead
        })
    }

    /// Chooses the best `count` entries, builds their displays, and lists their cells as
    /// candidates.
    fn rank(&mut self, entries: &[Entry], Step { player, tile, cell }: Step, count: usize) {
        let (State { deck, table, displays, .. }, slot) = (self.state, self.slot_of(tile));
        self.chosen.clear();
        self.chosen.extend_from_slice(entries);
        if count < entries.len() {
            let predicted =
                |entry: &Entry| entry.value + slot.map_or(0, |at| entry.lookahead[at].into());
            let rank = |entry: &Entry| Reverse((predicted(entry), entry.value));
            self.chosen.select_nth_unstable_by_key(count, rank);
            self.chosen.truncate(count);
            self.chosen.sort_unstable_by_key(rank);
        }
        while self.displays.len() <= self.chosen.len() {
            self.displays.push(displays[player]);
        }
        // The policy's outputs are only comparable for the same number of discs left.
        let discs = usize::from(table.discs_of(player));
        let discs_left = discs - usize::from(self.chosen[0].completed);
        self.candidates.clear();
        for ((entry, before), display) in (0..).zip(&self.chosen).zip(&mut self.displays[1..]) {
            display.restore(&displays[player]);
            self.variations.replay(before.variation, deck, display);
            let placements = &mut self.placements;
            placements.clear();
            if let Some(cell) = cell {
                placements.push(Placement { cell, ..Placement::default() });
            } else {
                self.evaluator.rank_placements(
                    (table, display),
                    &[&deck[tile]],
                    discs_left,
                    placements,
                );
            }
            self.candidates.extend(placements.iter().map(|&Placement { cell, output, tasks }| {
                let wins = usize::from(before.completed) + tasks >= discs;
                Candidate { prior: if wins { WIN } else { before.value + output }, entry, cell }
            }));
        }
    }

    /// Keeps the best candidates, in order.
    fn keep_candidates(&mut self, count: usize) {
        if count < self.candidates.len() {
            self.candidates.select_nth_unstable_by_key(count, Candidate::rank);
            self.candidates.truncate(count);
        }
        self.candidates.sort_unstable_by_key(Candidate::rank);
    }

    /// Places a candidate, and leaves its embedding in `embeddings[0]`.
    fn entry(&mut self, candidate: Candidate, step: Step, rival: &mut Rival) -> Entry {
        let Step { player, tile, .. } = step;
        let (State { deck, table, .. }, before) = (self.state, usize::from(candidate.entry));
        let (display, laid_out) = self.displays.split_first_mut().expect("a spare display");
        display.restore(&laid_out[before]);
        place(display, &deck[tile], candidate.cell);
        self.embeddings[0].set(display);
        let value = match self.candidates.len() {
            1 => 0,
            _ if display.num_completed >= table.discs_of(player).into() => WIN,
            _ => rival.advantage_of(&self.embeddings[0], display.num_completed),
        };
        let chosen = Move::Place(tile, candidate.cell);
        let variation = self.variations.extend(self.chosen[before].variation, chosen);
        Entry { variation, value, ..Entry::present(display) }
    }
}

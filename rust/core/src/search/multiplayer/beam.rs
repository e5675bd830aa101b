//! One step of the beam search that places a sequence of tiles. It prunes in three stages: to the
//! entries that the next tile fits best, their cells by the policy, and those by the value network.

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

/// The prior and the merit of placing the last disc.
const WIN: i32 = i32::MAX;

/// An entry of the beam: one way to place a sequence.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    variation: Variation,
    /// How good it is beside the others of its sequence, in the units of a network's output.
    merit: i32,
    pub completed: u16,
    /// For each slot of the root's wheel, what the fit of its tile would add to that.
    lookahead: [u16; SLOTS],
}

impl Entry {
    /// A display as it is.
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
    /// The entry's merit, and what the policy makes of the cell.
    prior: i32,
    entry: u16,
    cell: Cell,
}

impl Candidate {
    /// No two are equal, so that the order never depends on how a sort works.
    fn rank(&self) -> impl Ord + use<> {
        (Reverse(self.prior), self.entry, self.cell.y, self.cell.x)
    }
}

/// What a step starts from.
pub struct Start<'a> {
    pub entries: &'a [Entry],
    /// The best display so far and its completed tasks, which the new ones are measured against.
    pub embedding: &'a Embedding<'a>,
    pub completed: usize,
}

pub struct Beam<'a, M: Mask> {
    state: &'a State<M>,
    evaluator: &'a Evaluator,
    unseen: [u8; 4],
    slots: [Option<TileId>; SLOTS],
    variations: Variations,
    /// Room to work in. The displays are a spare one, and then those of the chosen entries.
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

    /// Where a tile lies on the root's wheel.
    pub fn slot_of(&self, tile: TileId) -> Option<usize> {
        self.slots.iter().position(|&slot| slot == Some(tile))
    }

    pub fn moves(&self, entry: &Entry) -> Vec<Move> {
        self.variations.moves(entry.variation)
    }

    /// The best way to go on, and its embedding.
    pub fn best(&mut self, start: &Start, step: Step, breadth: Breadth) -> (Entry, &Embedding<'a>) {
        self.rank(start.entries, step, breadth.entries);
        self.keep_candidates(breadth.cells);
        let mut rival = self.rival(start, step.player);
        let mut best = None::<Entry>;
        for index in 0..self.candidates.len() {
            let entry = self.entry(self.candidates[index], step, &mut rival);
            if best.is_none_or(|best| entry.merit > best.merit) {
                best = Some(entry);
                self.embeddings.swap(0, 1);
            }
        }
        (best.expect("a display has a free cell"), &self.embeddings[1])
    }

    /// Many ways to go on without placing the last disc, each with its lookahead for the slots
    /// `ahead`. There is one if [`Beam::best`] does not place it.
    pub fn many(&mut self, start: &Start, step: Step, breadth: Breadth, ahead: u16) -> &[Entry] {
        self.rank(start.entries, step, breadth.entries);
        self.candidates.retain(|candidate| candidate.prior != WIN);
        self.keep_candidates(breadth.cells);
        let mut rival = self.rival(start, step.player);
        self.made.clear();
        for index in 0..self.candidates.len() {
            let entry = self.entry(self.candidates[index], step, &mut rival);
            self.made.push(Entry { lookahead: self.lookahead(ahead), ..entry });
        }
        // Equal merits are almost always mirror images.
        self.made.sort_by_key(|entry| Reverse(entry.merit));
        self.made.dedup_by_key(|entry| entry.merit);
        &self.made
    }

    /// A player's display races against another of their own, so both have that player's handicap.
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

    /// Chooses so many entries, lays out their displays, and lists their cells as candidates.
    fn rank(&mut self, entries: &[Entry], Step { player, tile, cell }: Step, count: usize) {
        let (State { deck, table, displays, .. }, slot) = (self.state, self.slot_of(tile));
        self.chosen.clear();
        self.chosen.extend_from_slice(entries);
        if count < entries.len() {
            let hope =
                |entry: &Entry| entry.merit + slot.map_or(0, |at| entry.lookahead[at].into());
            let rank = |entry: &Entry| Reverse((hope(entry), entry.merit));
            self.chosen.select_nth_unstable_by_key(count, rank);
            self.chosen.truncate(count);
            self.chosen.sort_unstable_by_key(rank);
        }
        while self.displays.len() <= self.chosen.len() {
            self.displays.push(displays[player]);
        }
        // The policy compares cells only at equal discs.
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
                Candidate { prior: if wins { WIN } else { before.merit + output }, entry, cell }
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

    /// Places a candidate, and leaves its embedding as the first.
    fn entry(&mut self, candidate: Candidate, step: Step, rival: &mut Rival) -> Entry {
        let Step { player, tile, .. } = step;
        let (State { deck, table, .. }, before) = (self.state, usize::from(candidate.entry));
        let (display, laid_out) = self.displays.split_first_mut().expect("a spare display");
        display.restore(&laid_out[before]);
        place(display, &deck[tile], candidate.cell);
        self.embeddings[0].set(display);
        let merit = match self.candidates.len() {
            1 => 0,
            _ if display.num_completed >= table.discs_of(player).into() => WIN,
            _ => rival.advantage_of(&self.embeddings[0], display.num_completed),
        };
        let chosen = Move::Place(tile, candidate.cell);
        let variation = self.variations.extend(self.chosen[before].variation, chosen);
        Entry { variation, merit, ..Entry::present(display) }
    }
}

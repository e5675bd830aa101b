//! The best displays that a player can build from a sequence of tiles.
//!
//! Displays never interact, so the tree only decides who takes which tile. A beam search places
//! each sequence once, however many branches it appears in. This way a tile's cell is chosen with
//! the later tiles in mind, just as a player who sees them on the wheel would choose it.
//!
//! Most sequences are never extended and need only their best display. The wider set of beam
//! entries is computed when a sequence is first extended.

use std::ops::Range;

use super::beam::{Beam, Entry, Start, Step};
use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::rules::{Cell, Move, TileId};
use crate::search::eval::{Embedding, Evaluator};
use crate::search::hashing::FastMap;
use crate::search::params::plans::Widths;

/// A player's sequence of tiles, as an index into [`Plans`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Plan(u32);

impl Plan {
    /// The plan of a player who takes no tile.
    pub fn present(player: usize) -> Self {
        Self(player as u32)
    }
}

struct Sequence {
    /// The parent sequence and the step from it, kept until the entries are computed.
    origin: Option<(Plan, Step)>,
    entries: Range<usize>,
    best: Entry,
    embedding: usize,
    /// The slots of the root's wheel whose tiles might still follow.
    ahead: u16,
    /// The plan that has this one's best display as its only entry.
    settled: Option<Plan>,
}

impl Sequence {
    fn start<'a>(&self, entries: &'a [Entry], embeddings: &'a [Embedding<'a>]) -> Start<'a> {
        let (embedding, completed) = (&embeddings[self.embedding], self.best.completed.into());
        Start { entries: &entries[self.entries.clone()], embedding, completed }
    }
}

/// A cache of plans. Its contents affect only speed, never results.
pub struct Plans<'a, M: Mask> {
    beam: Beam<'a, M>,
    widths: Widths,
    sequences: Vec<Sequence>,
    entries: Vec<Entry>,
    embeddings: Vec<Embedding<'a>>,
    known: FastMap<(Plan, TileId, Option<Cell>), Plan>,
}

impl<'a, M: Mask> Plans<'a, M> {
    pub fn new(state: &'a State<M>, evaluator: &'a Evaluator, widths: Widths) -> Self {
        let entries = Vec::from_iter(state.displays.iter().map(Entry::present));
        let present = |(player, &best)| Sequence {
            origin: None,
            entries: player..player + 1,
            best,
            embedding: player,
            ahead: state.table.wheel.filled(),
            settled: None,
        };
        Self {
            beam: Beam::new(state, evaluator),
            widths,
            sequences: entries.iter().enumerate().map(present).collect(),
            entries,
            embeddings: state.displays.iter().map(|display| evaluator.embed(display)).collect(),
            known: FastMap::default(),
        }
    }

    /// The approximate memory use in bytes.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.embeddings) + 2 * size_of_val(&*self.entries)
    }

    fn get(&self, plan: Plan) -> &Sequence {
        &self.sequences[plan.0 as usize]
    }

    fn add(&mut self, sequence: Sequence) -> Plan {
        self.sequences.push(sequence);
        Plan(self.sequences.len() as u32 - 1)
    }

    /// The embedding of a plan's best display.
    pub fn embedding(&self, plan: Plan) -> &Embedding<'a> {
        &self.embeddings[self.get(plan).embedding]
    }

    /// The tasks that a plan's best display has completed.
    pub fn completed(&self, plan: Plan) -> usize {
        self.get(plan).best.completed.into()
    }

    /// The placements of a plan's best display. Only the last one can place the last disc.
    pub fn moves(&self, plan: Plan) -> Vec<Move> {
        self.beam.moves(&self.get(plan).best)
    }

    /// The plan reduced to its best display, so that later tiles cannot change where these ones go.
    pub fn settled(&mut self, plan: Plan) -> Plan {
        let &Sequence { best, embedding, settled, .. } = self.get(plan);
        settled.unwrap_or_else(|| {
            let entries = self.entries.len()..self.entries.len() + 1;
            self.entries.push(best);
            let new =
                self.add(Sequence { origin: None, entries, best, embedding, ahead: 0, settled });
            self.sequences[plan.0 as usize].settled = Some(new);
            new
        })
    }

    /// A player's plan with one more tile, which goes on `cell` if that is given.
    pub fn extend(&mut self, player: usize, plan: Plan, tile: TileId, cell: Option<Cell>) -> Plan {
        if let Some(&known) = self.known.get(&(plan, tile, cell)) {
            return known;
        }
        self.widen(plan);
        let (step, before) = (Step { player, tile, cell }, &self.sequences[plan.0 as usize]);
        let ahead = before.ahead & !self.beam.slot_of(tile).map_or(0, |slot| 1 << slot);
        let start = before.start(&self.entries, &self.embeddings);
        let (best, embedding) = self.beam.best(&start, step, self.widths.best);
        self.embeddings.push(embedding.clone());
        let (origin, embedding) = (Some((plan, step)), self.embeddings.len() - 1);
        let extended =
            self.add(Sequence { origin, entries: 0..0, best, embedding, ahead, settled: None });
        self.known.insert((plan, tile, cell), extended);
        extended
    }

    /// Computes a plan's beam entries, if it does not have them yet.
    fn widen(&mut self, plan: Plan) {
        let Some((before, step)) = self.sequences[plan.0 as usize].origin.take() else { return };
        let (before, ahead) = (&self.sequences[before.0 as usize], self.get(plan).ahead);
        let breadth = if ahead == 0 { self.widths.entries_after_draw } else { self.widths.entries };
        let (first, start) = (self.entries.len(), before.start(&self.entries, &self.embeddings));
        let new = self.beam.expand(&start, step, breadth, ahead);
        self.entries.extend_from_slice(new);
        self.sequences[plan.0 as usize].entries = first..self.entries.len();
    }
}

//! Compares the displays that one player could have, independently of the wheel and the number of
//! players.

use fearless_simd::Simd;

use super::features::frontier::Fit;
use super::features::multiplayer::Situation;
use super::network::Row;
use super::{Embedding, VALUE_VECTORS};
use crate::rules::track::{MAX_PLAYERS, Track};
use crate::rules::{Deck, Table, Wheel};
use crate::support::cpu::vectorized;

/// A reference display that others are compared with. The comparison uses a two-player table with
/// an empty wheel, equal times, and about as many rounds left as the real game.
pub struct Rival<'a> {
    deck: &'a Deck,
    table: Table,
    unseen: [u8; 4],
    embedding: &'a Embedding<'a>,
    races: Vec<Race<'a>>,
}

/// The part of a comparison shared by all displays with the same number of completed tasks.
struct Race<'a> {
    completed: usize,
    situation: Situation<'a>,
    sums: Row<VALUE_VECTORS>,
    rivals_output: i32,
}

impl<'a> Rival<'a> {
    /// A reference display with `completed` tasks. `unseen` counts the pile by color.
    pub fn new(
        (deck, table, unseen): (&'a Deck, &Table, [u8; 4]),
        embedding: &'a Embedding<'a>,
        completed: usize,
    ) -> Self {
        let tiles_left = 2 * (table.pile_size() + table.wheel.num_tiles()) / table.num_players();
        let (wheel, track) = (Wheel::default(), Track::new(&[0, 1], [0; MAX_PLAYERS]));
        let pile_size = tiles_left.max(1) as u8;
        let mut table =
            Table { wheel, track, pile_size, num_players: 2, awaits_draw: true, ..*table };
        table.place_discs(1, completed);
        let total = unseen.iter().map(|&count| usize::from(count)).sum::<usize>().max(1);
        let unseen = unseen.map(|count| (usize::from(count) * table.pile_size() / total) as u8);
        Self { deck, table, unseen, embedding, races: Vec::new() }
    }

    /// How far ahead another display would be, in network output units.
    pub fn advantage_of(&mut self, other: &Embedding, completed: usize) -> i32 {
        vectorized!(simd => {
            let known = self.races.iter().position(|race| race.completed == completed);
            let index = known.unwrap_or(self.races.len());
            if known.is_none() {
                self.races.push(self.race(simd, completed));
            }
            let Race { situation, sums, rivals_output, .. } = &self.races[index];
            let mut sums = other.network.accumulator(simd, sums);
            sums.add_row(&other.sums);
            situation.extract_needs(simd, 0, &other.frontier, &mut sums);
            sums.squared_output(situation.bucket()) - rivals_output
        })
    }

    #[inline(always)]
    fn race<S: Simd>(&self, simd: S, completed: usize) -> Race<'a> {
        let (mut table, network) = (self.table, self.embedding.network);
        table.place_discs(0, completed);
        let situation = Situation::new(self.deck, &table, self.unseen, |_, _| Fit::default());
        let mut sums = network.accumulator(simd, &Row::ZERO);
        situation.extract_race(0, &mut sums);
        let mut rivals = network.accumulator(simd, &self.embedding.sums);
        situation.extract_race(1, &mut rivals);
        situation.extract_needs(simd, 1, &self.embedding.frontier, &mut rivals);
        let rivals_output = rivals.squared_output(situation.bucket());
        Race { completed, situation, sums: sums.to_row(), rivals_output }
    }
}

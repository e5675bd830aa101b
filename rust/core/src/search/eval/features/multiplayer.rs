//! The value network's features for one player in a multiplayer game: the time track, the discs,
//! and what each tile on the wheel would do for the player and for their opponents.

use fearless_simd::prelude::*;

use super::frontier::{Fit, Frontier};
use super::supply::Supply;
use super::{add_first, display};
use crate::kernel::Lanes;
use crate::rules::track::MAX_PLAYERS;
use crate::rules::wheel::SLOTS;
use crate::rules::{Deck, Table, Tile};
use crate::search::eval::network::Features;

// *Turn* is the number of players who move before this one. A *lead* is relative to the best
// opponent.
families! { display::END;
    /// Discs left, the best opponent's discs left.
    DISCS[21, 21];
    /// Players minus two, turn, time behind the mover (for the mover, time ahead of the next
    /// player).
    TURN[2, 3, 8];
    /// Stage, lead in time.
    TIME[6, 16];
    /// Lead in discs, lead in time.
    LEAD[16, 12];
    /// Rounds left before the tiles run out, lead in discs.
    ROUNDS[11, 12];
    /// Turn, whether a draw is pending, whether the pile is empty, tiles on the wheel, players
    /// minus two.
    WHEEL[2, 1, 1, 11, 2];
    /// Tiles on the wheel (0 if a draw is pending), lead in time, turn.
    PACE[11, 12, 1];
    /// A color: turn, its tiles on the wheel, the most tasks that one would gain, tasks that need
    /// it.
    SUPPLY[1, 3, 2, 4];
    /// A color: its tiles on the wheel, the tiles there that need it, tasks that need it, its
    /// support.
    MARKET[4, 4, 4, 3];
    /// A color: its share of the pile, the most tasks that one tile would gain, tasks that need it.
    PILE[4, 2, 4];
    /// A task within reach: missing dots, the fewest tiles that the wheel has to spare, whether
    /// there are more than two players.
    SLACK[4, 3, 1];
    /// A tile on the wheel: turn, its position from the moon, cost minus one, tasks completed.
    READY[2, 5, 6, 4];
    /// A tile on the wheel: whether it is beyond the offer, dots served, its open tasks and dots.
    SERVING[1, 6, 3, 8];
    /// A tile on the wheel: cost minus one, its open tasks that the other visible tiles could
    /// complete, tasks that need its color, the support in its color.
    PROMISE[6, 3, 4, 3];
    /// A tile on the wheel: turn, its position, tasks completed, the most that an opponent would
    /// complete, whether there are more than two players.
    CONTEST[1, 5, 3, 3, 1];
    /// A tile on the wheel, near the end: turn, its position, discs left after taking it, the
    /// fewest discs that an opponent would have left after taking it.
    FINISH[2, 5, 3, 3];
    /// A tile on offer: turn, time that the mover could still spend after it, the mover's tasks.
    TEMPO[1, 8, 3];
}

/// The output layers: one for each stage of each number of players.
pub const BUCKETS: usize = 3 * STAGES;
const STAGES: usize = 7;

/// The inputs shared by all players' features.
pub struct Situation<'a> {
    table: Table,
    /// The tiles on the wheel, nearest to the moon first, and how each fits each player.
    tiles: [(&'a Tile, [Fit; MAX_PLAYERS]); SLOTS],
    supply: Supply,
    pile_shares: [usize; 4],
    rounds: usize,
    /// From 0 when the end is near, to 6 at the start.
    stage: usize,
    /// The time that the mover can spend before the next player's turn.
    head_start: usize,
}

impl<'a> Situation<'a> {
    /// `unseen` counts the pile by color, and `fit` returns how well a tile fits a player's
    /// display.
    #[inline(always)]
    pub fn new(
        deck: &'a Deck,
        table: &Table,
        unseen: [u8; 4],
        fit: impl Fn(usize, &Tile) -> Fit,
    ) -> Self {
        let mut tiles = [(&deck.tiles()[0], Default::default()); SLOTS];
        for (slot, (_, id)) in tiles.iter_mut().zip(table.wheel.clockwise()) {
            let (tile, mut fits) = (&deck[id], [Fit::default(); MAX_PLAYERS]);
            for (player, slot) in fits[..table.num_players()].iter_mut().enumerate() {
                *slot = fit(player, tile);
            }
            *slot = (tile, fits);
        }
        let rounds = (table.pile_size() + table.wheel.num_tiles()) / table.num_players();
        let fewest = table.discs_left[..table.num_players()].iter().fold(u8::MAX, |a, &b| a.min(b));
        let stage = ((usize::from(fewest) + 1) / 3).min(rounds / 2).min(STAGES - 1);
        let (mover, time) = (table.current_player(), |player| table.track.time(player).into());
        let head_start = least_of_rivals(table, mover, time) - time(mover);
        let (supply, pile_shares) = (Supply::of(deck, &table.wheel), pile_shares(table, unseen));
        Self { table: *table, tiles, supply, pile_shares, rounds, stage, head_start }
    }

    /// The output layer for this table.
    #[inline(always)]
    pub fn bucket(&self) -> usize {
        (self.table.num_players() - 2) * STAGES + self.stage
    }

    /// Adds a player's features, apart from those that depend only on the display.
    #[inline(always)]
    pub fn extract<S: Simd>(
        &self,
        simd: S,
        player: usize,
        frontier: &Frontier,
        out: &mut impl Features,
    ) {
        self.extract_race(player, out);
        self.extract_needs(simd, player, frontier, out);
        self.extract_tiles(player, frontier, out);
    }

    /// Adds the features of the race for time and discs, which do not depend on the display.
    #[inline(always)]
    pub fn extract_race(&self, player: usize, out: &mut impl Features) {
        let (table, mover) = (&self.table, self.table.current_player());
        let time = |player| usize::from(table.track.time(player));
        let discs = |player: usize| usize::from(table.discs_left[player]);
        let rival_time = least_of_rivals(table, player, time);
        let rival_discs = least_of_rivals(table, player, discs);
        let time_lead = |even: usize| (even + rival_time).saturating_sub(time(player));
        let disc_lead = |even: usize| (even + rival_discs).saturating_sub(discs(player));
        let (turn, players) = (table.track.players_ahead(player), table.num_players() - 2);
        let wait = if turn == 0 { self.head_start } else { time(player) - time(mover) };
        let (tiles, is_last_wheel) = (table.wheel.num_tiles(), usize::from(table.pile_size == 0));

        out.add(DISCS.of([discs(player), rival_discs]));
        out.add(TURN.of([players, turn, wait]));
        out.add(TIME.of([self.stage, time_lead(8)]));
        out.add(LEAD.of([disc_lead(8), time_lead(6)]));
        out.add(ROUNDS.of([self.rounds, disc_lead(6)]));
        out.add(WHEEL.of([turn, table.awaits_draw.into(), is_last_wheel, tiles, players]));
        out.add(PACE.of([tiles * usize::from(!table.awaits_draw), time_lead(6), turn]));
    }

    /// Adds the features that compare the colors a display needs with the wheel and the pile.
    #[inline(always)]
    pub fn extract_needs<S: Simd>(
        &self,
        simd: S,
        player: usize,
        frontier: &Frontier,
        out: &mut impl Features,
    ) {
        let (turn, supply) = (self.table.track.players_ahead(player), &self.supply);
        for color in 0..4 {
            let (tasks, wanted) = (frontier.demand[color].tasks, frontier.wanted[color]);
            out.add(SUPPLY.of([turn, supply.tiles[color], tasks, wanted]));
            out.add(PILE.of([self.pile_shares[color], tasks, wanted]));
        }
        if self.table.awaits_draw {
            return;
        }
        for color in 0..4 {
            let (wanted, support) = (frontier.wanted[color], frontier.support[color]);
            out.add(MARKET.of([supply.tiles[color], supply.asking[color], wanted, support]));
        }
        let (dots, slack) = supply.slack(simd, frontier);
        let players = Lanes::splat(simd, self.table.num_players - 2);
        add_first(frontier.num_open, SLACK.of_lanes([dots, slack, players]), out);
    }

    #[inline(always)]
    fn extract_tiles(&self, player: usize, frontier: &Frontier, out: &mut impl Features) {
        let (table, mover) = (&self.table, self.table.current_player());
        let (turn, players) = (table.track.players_ahead(player), table.num_players() - 2);
        let in_sight = self.supply.in_sight(frontier);
        for (index, (tile, fits)) in self.tiles[..table.wheel.num_tiles()].iter().enumerate() {
            // A refill puts new tiles in between, so the position of an old tile is unknown.
            let place = if table.awaits_draw { 5 } else { index.min(3) + index / 6 };
            let (fit, cost, color) = (fits[player], usize::from(tile.cost), tile.color as usize);
            let left = |p: usize| usize::from(table.discs_left[p]).saturating_sub(fits[p].tasks());
            let rival_tasks = !least_of_rivals(table, player, |other| !fits[other].tasks());
            let rival_left = least_of_rivals(table, player, left);
            let unlikely = tile.dots.without(in_sight[color]).num_tasks();
            let promise = fit.open_tasks().saturating_sub(unlikely);
            out.add(READY.of([turn, place, cost - 1, fit.tasks()]));
            out.add(SERVING.of([place / 3, fit.dots(), fit.open_tasks(), fit.open_dots()]));
            out.add(PROMISE.of([
                cost - 1,
                promise,
                frontier.wanted[color],
                frontier.support[color],
            ]));
            out.add(CONTEST.of([turn, place, fit.tasks(), rival_tasks, players]));
            if left(player).min(rival_left) < 3 {
                out.add(FINISH.of([turn, place, left(player), rival_left]));
            }
            if place < 3 {
                let time_left = (self.head_start + 5).saturating_sub(cost);
                out.add(TEMPO.of([turn, time_left, fits[mover].tasks()]));
            }
        }
    }
}

/// The lowest amount that any other player has.
#[inline(always)]
fn least_of_rivals(table: &Table, player: usize, amount: impl Fn(usize) -> usize) -> usize {
    let mut least = usize::MAX;
    for other in 0..table.num_players() {
        if other != player {
            least = least.min(amount(other));
        }
    }
    least
}

/// Each color's share of the pile in steps of 5%, counted from 15%.
#[inline(always)]
fn pile_shares(table: &Table, unseen: [u8; 4]) -> [usize; 4] {
    let pile = table.pile_size().max(1) as u32;
    unseen.map(|tiles| (20 * u32::from(tiles) / pile).saturating_sub(3) as usize)
}

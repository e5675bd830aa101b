//! What the solver is asked about the moves at the root, and in which order.

use super::positions::{Positions, Settings};
use super::root::{self, RootMove};
use crate::rules::Move;
use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::search::Request;
use crate::search::eval::Evaluator;
use crate::search::eval::weights::Mode;
use crate::search::halving::tile_of;
use crate::search::limits::Meter;
use crate::search::parallel::Stop;
use crate::search::params::multiplayer::*;
use crate::search::solver::multiplayer::{Memo, Proof, Solver};
use crate::search::solver::{Halt, Work};

#[derive(Clone, Copy)]
pub enum Aim<'a> {
    /// One move that wins soon.
    Win,
    /// A proof for every move.
    Everything,
    /// That a best move without hope loses soon.
    Loss,
    /// That one of these players wins the position.
    Upset(&'a [usize]),
}

/// Has the solver try the most urgent claim, again and again. Leaves the moves sorted, and returns
/// the iterations spent.
pub fn prove<M: Mask>(
    (state, memo): (&State<M>, &mut Memo),
    roots: &mut [RootMove],
    aim: Aim,
    meter: Meter,
    stop: Stop,
) -> Option<u64> {
    root::sort(roots);
    let mut solver =
        Solver::new(state, memo, Work::new(meter.at_most(MAX_SOLVER_ITERATIONS), stop));
    while let Some((rank, claim)) = most_urgent(state, roots, aim) {
        match solver.holds_after(roots[rank].chosen, claim) {
            Ok(true) => {
                roots[rank].accept(claim);
                root::sort(roots);
            }
            Ok(false) => roots[rank].untried[claim.winner] = claim.depth + 1,
            Err(Halt::OutOfBudget) => break,
            Err(Halt::Stopped) => return None,
        }
    }
    Some(solver.spent())
}

fn most_urgent<M: Mask>(state: &State<M>, roots: &[RootMove], aim: Aim) -> Option<(usize, Proof)> {
    let (table, mover, is_won) = (&state.table, state.table.current_player(), roots[0].is_won());
    let ranked = roots.iter().enumerate();
    let claims = (0..table.num_players()).flat_map(|winner| {
        ranked.clone().filter_map(move |(rank, root)| Some((rank, root.next_claim(table, winner)?)))
    });
    let is_wanted = |&(rank, claim): &(usize, Proof)| match aim {
        Aim::Win => !is_won && claim.winner == mover && is_quick(rank, claim.depth),
        Aim::Everything => true,
        Aim::Loss => {
            rank == 0 && roots[0].value < HOPELESS && claim.winner != mover && claim.depth <= 2
        }
        Aim::Upset(winners) => {
            !is_won && winners.contains(&claim.winner) && (claim.winner == mover || rank == 0)
        }
    };
    claims.filter(is_wanted).min_by_key(|&(rank, claim)| {
        let (value, wins) = (roots[rank].value, claim.winner == mover);
        let matters = rank == 0 || wins && !is_won;
        proof_cost(rank, if wins { value } else { 1.0 - value }, claim.depth, matters)
    })
}

/// The trees try only the likeliest cells, and may be sure of a game that a long combination turns.
/// So this tries to prove the opposite of the best move's value. Once a favorite is `refuted`, the
/// trees are in doubt, and it tries to refute each move that takes its place. Leaves them sorted.
pub fn check_best<M: Mask>(
    state: &State<M>,
    roots: &mut [RootMove],
    (mut refuted, settings): (Option<Move>, Settings),
    mut meter: Meter,
    stop: Stop,
) -> Option<()> {
    let (mover, mut doubted_tiles) = (state.table.current_player(), Vec::new());
    loop {
        if let Some(tile) = refuted.map(tile_of).filter(|tile| !doubted_tiles.contains(tile)) {
            doubted_tiles.push(tile);
            roots.iter_mut().filter(|root| tile_of(root.chosen) == tile).for_each(RootMove::doubt);
        }
        root::sort(roots);
        let best = &mut roots[0];
        let is_due = refuted.is_some() || best.is_one_sided();
        if !is_due || best.proof.is_some() || !meter.affords(MIN_CHECK_ITERATIONS) {
            return Some(());
        }
        let is_underdog = refuted.is_none() && best.value < OPEN_CHANCES.start;
        let players = 0..state.table.num_players();
        let winners = Vec::from_iter(players.filter(|&player| (player == mover) == is_underdog));
        let mut next = state.clone();
        next.make_move(best.chosen);
        let Some(proof) = decide(&next, &winners, settings, &mut meter, stop)? else {
            return Some(());
        };
        best.accept(proof);
        refuted = (!is_underdog && !best.is_won()).then_some(best.chosen);
    }
}

/// A proof of who wins a position, if one is found. It looks first for a win of one of `winners`.
///
/// That costs far less than a proof for the move before: the evaluator orders the moves here, and a
/// rival who moves has to name a cell.
fn decide<M: Mask>(
    state: &State<M>,
    winners: &[usize],
    settings: Settings,
    meter: &mut Meter,
    stop: Stop,
) -> Option<Option<Proof>> {
    if state.table.awaits_draw {
        return Some(None);
    }
    let mut positions = Positions::new(state, Evaluator::built_in(Mode::Multiplayer), settings);
    let (moves, share) = (&state.legal_moves(), meter.percent(UPSET_PERCENT));
    let new = |&chosen| RootMove::new(&state.table, chosen, &mut positions);
    let mut replies = Vec::from_iter(moves.iter().map(new));
    meter.spend(prove((state, &mut Memo::new()), &mut replies, Aim::Upset(winners), share, stop)?);
    if proof_of(&replies).is_none() && meter.affords(MIN_CHECK_ITERATIONS) {
        let share = meter.at_most(MAX_CHECK_SEARCH.min(meter.iterations_left()));
        let request =
            Request { moves, wants_lines: false, meter: share, workers: 1, seed: settings.seed };
        replies = super::search(state, &request, stop)?.0;
        // Only half counts, so that the move that takes a refuted one's place gets a check too.
        meter.spend(share.iterations_left() / 2);
    }
    Some(proof_of(&replies))
}

/// What the proofs of all its sorted moves show of a position.
fn proof_of(roots: &[RootMove]) -> Option<Proof> {
    let first = roots[0].proof?;
    if roots[0].is_won() {
        return Some(Proof { depth: first.depth + 1, ..first });
    }
    roots.iter().try_fold(first, |so_far, root| {
        let proof = root.proof.filter(|proof| proof.winner == so_far.winner)?;
        Some(Proof { depth: proof.depth.max(so_far.depth), ..proof })
    })
}

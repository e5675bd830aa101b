//! Decides what the solver should try to prove about the root moves, and in what order.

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
pub enum Goal<'a> {
    /// Find one move that wins quickly.
    Win,
    /// Prove the result of every move.
    Everything,
    /// Prove that a hopeless best move loses quickly.
    Loss,
    /// Prove that one of these players wins.
    Upset(&'a [usize]),
}

/// Runs the solver repeatedly on the most urgent claim. Leaves the moves sorted, and returns the
/// iterations spent.
pub fn prove<M: Mask>(
    (state, memo): (&State<M>, &mut Memo),
    roots: &mut [RootMove],
    goal: Goal,
    meter: Meter,
    stop: Stop,
) -> Option<u64> {
    root::sort(roots);
    let mut solver =
        Solver::new(state, memo, Work::new(meter.at_most(MAX_SOLVER_ITERATIONS), stop));
    while let Some((rank, claim)) = most_urgent(state, roots, goal) {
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

fn most_urgent<M: Mask>(
    state: &State<M>,
    roots: &[RootMove],
    goal: Goal,
) -> Option<(usize, Proof)> {
    let (table, mover, is_won) = (&state.table, state.table.current_player(), roots[0].is_won());
    let ranked = roots.iter().enumerate();
    let claims = (0..table.num_players()).flat_map(|winner| {
        ranked.clone().filter_map(move |(rank, root)| Some((rank, root.next_claim(table, winner)?)))
    });
    let is_wanted = |&(rank, claim): &(usize, Proof)| match goal {
        Goal::Win => !is_won && claim.winner == mover && is_quick(rank, claim.depth),
        Goal::Everything => true,
        Goal::Loss => {
            rank == 0 && roots[0].value < HOPELESS && claim.winner != mover && claim.depth <= 2
        }
        Goal::Upset(winners) => {
            !is_won && winners.contains(&claim.winner) && (claim.winner == mover || rank == 0)
        }
    };
    claims.filter(is_wanted).min_by_key(|&(rank, claim)| {
        let (value, wins) = (roots[rank].value, claim.winner == mover);
        let matters = rank == 0 || wins && !is_won;
        proof_cost(rank, if wins { value } else { 1.0 - value }, claim.depth, matters)
    })
}

/// Tries to prove the opposite of the best move's value. The trees try only the likeliest cells, so
/// they can miss a long combination that turns the game around. Once a favorite is `refuted`, this
/// also tries to refute each move that replaces it. Leaves the moves sorted.
pub fn check_best<M: Mask>(
    state: &State<M>,
    roots: &mut [RootMove],
    (mut refuted, settings): (Option<Move>, Settings),
    mut meter: Meter,
    stop: Stop,
) -> Option<()> {
    let (mover, mut refuted_tiles) = (state.table.current_player(), Vec::new());
    loop {
        if let Some(tile) = refuted.map(tile_of).filter(|tile| !refuted_tiles.contains(tile)) {
            refuted_tiles.push(tile);
            roots
                .iter_mut()
                .filter(|root| tile_of(root.chosen) == tile)
                .for_each(RootMove::discount);
        }
        root::sort(roots);
        let best = &mut roots[0];
        let is_due = refuted.is_some() || best.is_one_sided();
        if !is_due || best.proof.is_some() || !meter.can_afford(MIN_CHECK_ITERATIONS) {
            return Some(());
        }
        let is_underdog = refuted.is_none() && best.value < UNDECIDED.start;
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

/// Tries to prove who wins a position, looking first for a win by one of `winners`.
///
/// This is much cheaper than a proof for the previous move, because the evaluator orders the moves
/// here, and an opponent who is to move must commit to a cell.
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
    meter.spend(prove((state, &mut Memo::new()), &mut replies, Goal::Upset(winners), share, stop)?);
    if proof_of(&replies).is_none() && meter.can_afford(MIN_CHECK_ITERATIONS) {
        let share = meter.at_most(MAX_CHECK_SEARCH.min(meter.iterations_left()));
        let request =
            Request { moves, wants_lines: false, meter: share, workers: 1, seed: settings.seed };
        replies = super::search(state, &request, stop)?.0;
        // Charge only half, so that the move that replaces a refuted one can be checked too.
        meter.spend(share.iterations_left() / 2);
    }
    Some(proof_of(&replies))
}

/// The proof for a position that follows from the proofs of its sorted moves, if any.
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

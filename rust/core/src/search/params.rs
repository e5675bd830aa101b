//! The tuning numbers of the search. Keep a change only if it wins a match:
//! see docs/search-internals.md.

use std::time::Duration;

/// The iterations of a search that is given no budget. They take a few hundredths of a second,
/// or about a tenth in solo.
pub const DEFAULT_ITERATIONS: u64 = 10_000;
/// About what an iteration takes. It only shapes a search: the clock decides when that ends.
pub const ITERATION: Duration = Duration::from_micros(5);

/// The root of a search with two to four players.
pub mod multiplayer {
    use super::Duration;
    use super::plans::{Breadth, Widths};

    /// The most nodes in all trees that still grow, and the most bytes in all plans.
    pub const MAX_NODES: usize = 1 << 21;
    pub const MAX_CACHE_BYTES: usize = 1 << 27;
    /// How far a value that is not proven stays from 0 and 1.
    pub const MARGIN: f64 = 0.004;
    /// What a disc adds to the value of a hopeless move.
    pub const DISC_BONUS: f64 = 0.003;

    /// A best move below this value gets so many more iterations to be proven lost.
    pub const HOPELESS: f64 = 0.025;
    pub const LOSS_ITERATIONS: u64 = 200;

    /// By how many logits the best of many estimates overrates the mover. It is fitted to the
    /// results of self-play.
    pub const OPTIMISM: f64 = 0.02;

    /// The solver's part of the budget before the trees grow, its part of the rest after that, and
    /// the most that either may be.
    pub const SOLVER_PERCENT_BEFORE: u32 = 25;
    pub const SOLVER_PERCENT_AFTER: u32 = 22;
    pub const MAX_SOLVER_ITERATIONS: u64 = 1 << 20;
    /// Near the end, a best value outside this range is checked one move later.
    pub const OPEN_CHANCES: std::ops::Range<f64> = 0.15..0.75;
    /// The solver's part of the rest before that check, and the check's own part of the time that
    /// is left. Of a budget in iterations, it gets that part of the whole on top.
    pub const SOLVER_PERCENT_BEFORE_CHECK: u32 = 40;
    pub const CHECK_PERCENT: u32 = 80;
    pub const MIN_CHECK_ITERATIONS: u64 = 100;
    /// The part of the check that goes to the solver alone, and the most iterations of the search
    /// that gets the rest.
    pub const UPSET_PERCENT: u32 = 60;
    pub const MAX_CHECK_SEARCH: u64 = 40_000;
    /// What a move keeps of its value when its tile is refuted on another cell.
    pub const DOUBTED_SHARE: f64 = 0.2;
    /// By how much last proofs and their lines may overrun a budget of time, and the least that they may.
    pub const OVERTIME_PERCENT: u32 = 10;
    pub const MIN_OVERTIME: Duration = Duration::from_millis(4);
    /// The most tiles that a proof lets the winner take.
    pub const MAX_DEPTH: usize = 6;
    /// A best move this near to 0 or 1 ends the halving, and leaves the budget to the solver.
    pub const DECISIVE_CHANCE: f32 = 0.004;

    /// Whether to look for a win of this depth before the trees grow, by the rank of the move.
    pub fn is_quick(rank: usize, depth: usize) -> bool {
        depth <= 2 || depth == 3 && rank < 4
    }

    /// The solver's order of work, lowest first: by the rank of a move, the winner's chance, the
    /// depth, and whether a proof could change what is played.
    pub fn proof_cost(rank: usize, chance: f64, depth: usize, matters: bool) -> u64 {
        let doubt = if chance > 0.9 { 1 } else { 8 };
        let weight = if rank == 0 { 2 } else { rank as u64 + 8 };
        weight * doubt * 20u64.pow(depth as u32 + u32::from(!matters))
    }

    /// The most discs that the solver hopes to place with so many tiles.
    pub fn discs_within(tiles: usize) -> usize {
        (3 * tiles + 1).min(9)
    }

    /// How a search spends its budget.
    pub struct Effort {
        /// The moves that get a tree.
        pub field: usize,
        pub widths: Widths,
        /// The iterations that an expansion of a tree counts as.
        pub step: u64,
    }

    /// Every breadth grows with the fourth root of the budget, up to a limit.
    pub fn effort(iterations: u64) -> Effort {
        let scale = (iterations as f32).sqrt().sqrt().min(30.0);
        let scaled = |factor: f32| ((factor * scale) as usize).max(1);
        let breadth = |entries, cells| Breadth { entries: scaled(entries), cells: scaled(cells) };
        let widths = Widths {
            best: breadth(0.55, 0.5),
            entries: breadth(0.75, 0.95),
            entries_after_draw: breadth(0.5, 0.5),
        };
        Effort { field: ((1.6 * scale) as usize).clamp(4, 48), widths, step: scaled(1.1) as u64 }
    }
}

/// The beam that places a sequence of tiles.
pub mod plans {
    use crate::search::eval::network::OUTPUT_SCALE;

    /// What is left after each stage of pruning in one step.
    #[derive(Clone, Copy)]
    pub struct Breadth {
        /// The entries whose cells are ranked.
        pub entries: usize,
        /// The placements that are evaluated.
        pub cells: usize,
    }

    /// The breadth for each purpose.
    #[derive(Clone, Copy)]
    pub struct Widths {
        /// For the best display of a sequence.
        pub best: Breadth,
        /// For the entries of one that goes on, before a draw and after it.
        pub entries: Breadth,
        pub entries_after_draw: Breadth,
    }

    // Self-play uses the rest, so a change there calls for new multiplayer weights.
    pub const SELF_PLAY: Widths = Widths {
        best: Breadth { entries: 2, cells: 2 },
        entries: Breadth { entries: 2, cells: 4 },
        entries_after_draw: Breadth { entries: 1, cells: 2 },
    };
    /// An entry's lookahead bonus for a tile, by each task and each dot of its fit.
    pub const LOOKAHEAD_PER_TASK: usize = OUTPUT_SCALE as usize / 4;
    pub const LOOKAHEAD_PER_DOT: usize = OUTPUT_SCALE as usize / 14;
}

/// The tree below a move. Amounts of value are in logits.
pub mod tree {
    /// How a turn picks the child to visit, and takes its value from its children.
    #[derive(Clone, Copy)]
    pub struct Tuning {
        /// How much a choice is favored for being little known.
        pub exploration: f32,
        /// A child that is this far behind the best counts 1/e as much in its parent's value.
        pub backup_temperature: f32,
        /// The evaluator's estimate of a turn counts as so many visits.
        pub estimate_weight: f32,
        /// A chance node's estimate counts as so many piles against what the search adds to theirs.
        pub insight_prior: f32,
    }

    /// For every search but that of self-play.
    pub const PLAY: Tuning = Tuning {
        exploration: 0.5,
        backup_temperature: 0.05,
        estimate_weight: 0.65,
        insight_prior: 3.0,
    };

    // Self-play uses the rest, so a change there calls for new multiplayer weights.
    pub const SELF_PLAY: Tuning = Tuning {
        exploration: 0.4,
        backup_temperature: 0.12,
        estimate_weight: 0.4,
        insight_prior: 1.0,
    };
    /// Keeps a search alive in a game that is all but decided.
    pub const MIN_STAKE: f32 = 1e-3;
    /// A chance node has this many piles, times the root of its visits, up to a limit.
    pub const PILES_PER_ROOT_VISIT: f32 = 4.0;
    pub const MAX_PILES: usize = 1 << 9;
    /// A chance node's estimate counts as so many piles against the mean of their estimates.
    pub const LUCK_PRIOR: f32 = 16.0;
}

/// The exact solvers.
pub mod solver {
    /// The placements that can be looked at in the time of an iteration.
    pub const PLACEMENTS_PER_ITERATION: usize = 400;
    /// Making a placement, or visiting a node, costs as much as looking at so many.
    pub const PLACING_COST: usize = 6;
    /// With no more tiles left than this, a game may be decided by their running out.
    pub const LAST_TILES: usize = 8;
    /// The most ways for a refill to fall that are all tried.
    pub const MAX_DRAWS: usize = 120;
    /// The most sequences of tiles that are remembered, which bounds the memory.
    pub const MAX_HANDS: usize = 1 << 21;
    /// What may be spent on each of the winner's moves in the line of a proof.
    pub const LINE_ITERATIONS: u64 = 4_000;
}

/// The root of a solo search.
pub mod solo {
    /// The beam's part of the budget where rollouts follow it.
    pub const BEAM_PERCENT: u32 = 50;
    /// The solver's part of the budget where none do.
    pub const SOLVER_PERCENT: u32 = 30;
    /// The iterations that pay for one more first move to get a beam of its own, and the part of
    /// the beam's budget that those share.
    pub const ITERATIONS_PER_OPENING: u64 = 50;
    pub const OPENINGS_PERCENT: u32 = 3;
    /// The points by which a line that had less attention stays behind an equal one.
    pub const UNSEARCHED_PENALTY: f64 = 0.01;

    /// With fewer iterations than this for each move, their own beams are so narrow that they
    /// blunder. A move is then valued at most so many points below the evaluator's word.
    pub const ITERATIONS_TO_TRUST_A_BEAM: u64 = 1_000;
    pub const MAX_SHORTFALL: f64 = 1.5;

    /// With less, the evaluator's word on the refill has to do.
    pub const MIN_ITERATIONS_FOR_ROLLOUTS: u64 = 500;
    /// How many refills an end of phase 1 is evaluated with, before any is played out.
    pub const EVALUATED_REFILLS: usize = 48;
    pub const EVALUATIONS_PER_ITERATION: u64 = 4;
    /// That estimate counts as so many rollouts that bear it out.
    pub const ROLLOUT_PRIOR: f64 = 12.0;
    pub const MAX_ROLLOUTS: u32 = 1 << 12;

    /// For a budget: the iterations of one rollout.
    pub fn rollout_iterations(iterations: u64) -> u64 {
        (3 * iterations.isqrt() / 2).clamp(10, 1000)
    }

    /// For a budget: the ends of phase 1 that are evaluated, and those of them that get rollouts.
    pub fn phase_ends(iterations: u64) -> (usize, usize) {
        let field = (iterations.isqrt() / 7).clamp(2, 128);
        ((iterations / 100).clamp(field, 1024) as usize, field as usize)
    }

    /// About the least that it takes to prove that a line of so many moves is the best.
    pub fn iterations_to_solve(moves: usize) -> u64 {
        20u64.saturating_pow(moves.saturating_sub(2) as u32)
    }
}

/// The solo beam. Training uses it, so a change here calls for new solo weights.
pub mod beam {
    use crate::search::eval::{POINT, Points};

    /// The most lines that are kept, which bounds the memory.
    pub const MAX_WIDTH: usize = 1 << 15;
    /// The most placements that are considered after one line.
    pub const MAX_BRANCHES: usize = 24;
    /// How many placements are evaluated for each line that is kept.
    pub const EVALUATED_PER_KEPT: usize = 3;
    /// A line that looks this much worse than one that has ended is given up.
    pub const PRUNING_MARGIN: Points = 6 * POINT;
    /// A line's handicap grows by this much each time that the better lines with its tiles double.
    pub const CROWDING: Points = POINT / 2;
    /// About how many tiles a good line leaves on the wheel.
    pub const SPARE_TILES: usize = 4;

    /// For a budget: the steps that it is always stretched over, since some lines need every tile.
    /// A very narrow beam does better to spend early.
    pub fn min_steps(iterations: u64) -> usize {
        if iterations < 64 { 2 } else { 3 }
    }
}

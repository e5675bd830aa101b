//! The search's tuning parameters. Keep a change only if it wins a match: see
//! docs/search-internals.md.

use std::time::Duration;

/// The default budget in iterations. It takes a few hundredths of a second, or up to about a tenth
/// in solo.
pub const DEFAULT_ITERATIONS: u64 = 10_000;
/// The approximate time per iteration. It is only used to plan a search; the clock decides when the
/// search ends.
pub const ITERATION: Duration = Duration::from_micros(5);

/// The root of a search with two to four players.
pub mod multiplayer {
    use super::Duration;
    use super::plans::{Breadth, Widths};

    /// Memory limits: the total nodes in all trees that are still growing, and the total bytes in
    /// all plans.
    pub const MAX_NODES: usize = 1 << 21;
    pub const MAX_CACHE_BYTES: usize = 1 << 27;
    /// The minimum distance of an unproven value from 0 and 1.
    pub const MARGIN: f64 = 0.004;
    /// What a disc adds to the value of a hopeless move.
    pub const DISC_BONUS: f64 = 0.003;

    /// If the best move is below this value, the solver gets `LOSS_ITERATIONS` more iterations to
    /// prove it lost.
    pub const HOPELESS: f64 = 0.025;
    pub const LOSS_ITERATIONS: u64 = 200;

    /// How much the best of many estimates overrates the mover, in logits. It is fitted to
    /// self-play results.
    pub const OPTIMISM: f64 = 0.02;

    /// The solver's share of the budget before the trees grow, its share of the rest afterwards,
    /// and the cap on each.
    pub const SOLVER_PERCENT_BEFORE: u32 = 25;
    pub const SOLVER_PERCENT_AFTER: u32 = 22;
    pub const MAX_SOLVER_ITERATIONS: u64 = 1 << 20;
    /// Near the end, a best value outside this range is checked one move later.
    pub const UNDECIDED: std::ops::Range<f64> = 0.15..0.75;
    /// The solver's share of the remaining budget before that check, and the check's share of the
    /// remaining time. With a budget in iterations, the check gets that share of the whole budget
    /// as extra.
    pub const SOLVER_PERCENT_BEFORE_CHECK: u32 = 40;
    pub const CHECK_PERCENT: u32 = 80;
    pub const MIN_CHECK_ITERATIONS: u64 = 100;
    /// The share of the check that goes to the solver alone, and the cap on the search that gets
    /// the rest.
    pub const UPSET_PERCENT: u32 = 60;
    pub const MAX_CHECK_SEARCH: u64 = 40_000;
    /// A move's value is multiplied by this when its tile is refuted on another cell.
    pub const REFUTED_FACTOR: f64 = 0.2;
    /// How far the final proofs and their lines may overrun a time limit, as a percentage and as a
    /// minimum.
    pub const OVERTIME_PERCENT: u32 = 10;
    pub const MIN_OVERTIME: Duration = Duration::from_millis(4);
    /// The most tiles that a proof lets the winner take.
    pub const MAX_DEPTH: usize = 6;
    /// A best move this close to 0 or 1 ends the halving, and leaves the budget to the solver.
    pub const DECISIVE_CHANCE: f32 = 0.004;

    /// Whether to look for a win of this depth before the trees grow, given the move's rank.
    pub fn is_quick(rank: usize, depth: usize) -> bool {
        depth <= 2 || depth == 3 && rank < 4
    }

    /// The solver's priority for a claim, lowest first. It depends on the move's rank, the winner's
    /// chance, the depth, and whether a proof could change the move played.
    pub fn proof_cost(rank: usize, chance: f64, depth: usize, matters: bool) -> u64 {
        let uncertainty = if chance > 0.9 { 1 } else { 8 };
        let weight = if rank == 0 { 2 } else { rank as u64 + 8 };
        weight * uncertainty * 20u64.pow(depth as u32 + u32::from(!matters))
    }

    /// The most discs that the solver tries to place with this many tiles.
    pub fn discs_within(tiles: usize) -> usize {
        (3 * tiles + 1).min(9)
    }

    /// How a search spends its budget.
    pub struct Effort {
        /// The number of moves that get a tree.
        pub field: usize,
        pub widths: Widths,
        /// The cost of one tree expansion, in iterations.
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

    /// How much survives each stage of pruning in one step.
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
        /// For the entries of a sequence that is extended, before and after a draw.
        pub entries: Breadth,
        pub entries_after_draw: Breadth,
    }

    // Self-play uses the constants below, so changing them requires retraining the multiplayer
    // weights.
    pub const SELF_PLAY: Widths = Widths {
        best: Breadth { entries: 2, cells: 2 },
        entries: Breadth { entries: 2, cells: 4 },
        entries_after_draw: Breadth { entries: 1, cells: 2 },
    };
    /// An entry's lookahead bonus for a tile, per task and per dot of its fit.
    pub const LOOKAHEAD_PER_TASK: usize = OUTPUT_SCALE as usize / 4;
    pub const LOOKAHEAD_PER_DOT: usize = OUTPUT_SCALE as usize / 14;
}

/// The tree below a root move. Differences in value are in logits.
pub mod tree {
    /// How a decision node selects a child and backs up its value.
    #[derive(Clone, Copy)]
    pub struct Tuning {
        /// The weight of the exploration bonus for rarely visited children.
        pub exploration: f32,
        /// A child that is this far behind the best counts 1/e as much in its parent's value.
        pub backup_temperature: f32,
        /// The weight of the evaluator's estimate of a decision node, in visits.
        pub estimate_weight: f32,
        /// The weight of a chance node's estimate, in piles, against the search's corrections to
        /// its children.
        pub search_prior: f32,
    }

    /// The settings for everything except self-play.
    pub const PLAY: Tuning = Tuning {
        exploration: 0.5,
        backup_temperature: 0.05,
        estimate_weight: 0.65,
        search_prior: 3.0,
    };

    // Self-play uses the constants below, so changing them requires retraining the multiplayer
    // weights.
    pub const SELF_PLAY: Tuning = Tuning {
        exploration: 0.4,
        backup_temperature: 0.12,
        estimate_weight: 0.4,
        search_prior: 1.0,
    };
    /// Keeps the search exploring in a game that is nearly decided.
    pub const MIN_SENSITIVITY: f32 = 1e-3;
    /// A chance node has this many piles times the square root of its visits, up to `MAX_PILES`.
    pub const PILES_PER_SQRT_VISIT: f32 = 4.0;
    pub const MAX_PILES: usize = 1 << 9;
    /// The weight of a chance node's estimate, in piles, against the mean estimate of its children.
    pub const LUCK_PRIOR: f32 = 16.0;
}

/// The exact solvers.
pub mod solver {
    /// The number of placements that can be examined in the time of one iteration.
    pub const PLACEMENTS_PER_ITERATION: usize = 400;
    /// The cost of making a placement or visiting a node, in placements examined.
    pub const PLACING_COST: usize = 6;
    /// With at most this many tiles left, a game may end by running out of tiles.
    pub const LAST_TILES: usize = 8;
    /// A refill is searched exhaustively if it has at most this many outcomes.
    pub const MAX_DRAWS: usize = 120;
    /// The most sequences of tiles that are remembered, which bounds the memory.
    pub const MAX_HANDS: usize = 1 << 21;
    /// The budget for finding each of the winner's moves in a proof's line.
    pub const LINE_ITERATIONS: u64 = 4_000;
}

/// The root of a solo search.
pub mod solo {
    /// The beam's share of the budget when rollouts follow.
    pub const BEAM_PERCENT: u32 = 50;
    /// The solver's share of the budget when there are no rollouts.
    pub const SOLVER_PERCENT: u32 = 30;
    /// The iterations needed for each first move that gets its own beam, and the share of the
    /// beam's budget that these beams get.
    pub const ITERATIONS_PER_OPENING: u64 = 50;
    pub const OPENINGS_PERCENT: u32 = 3;
    /// The penalty in points that ranks a less searched line below an otherwise equal one.
    pub const UNSEARCHED_PENALTY: f64 = 0.01;

    /// With fewer iterations per move than this, the beams are so narrow that they blunder. A
    /// move's value is then at most `MAX_SHORTFALL` points below the evaluator's estimate.
    pub const ITERATIONS_TO_TRUST_A_BEAM: u64 = 1_000;
    pub const MAX_SHORTFALL: f64 = 1.5;

    /// With a smaller budget, the search relies on the evaluator's estimate of the refill.
    pub const MIN_ITERATIONS_FOR_ROLLOUTS: u64 = 500;
    /// The number of sampled refills evaluated for each way to end phase 1, before any rollouts.
    pub const EVALUATED_REFILLS: usize = 48;
    pub const EVALUATIONS_PER_ITERATION: u64 = 4;
    /// The weight of the evaluator's estimate, in rollouts.
    pub const ROLLOUT_PRIOR: f64 = 12.0;
    pub const MAX_ROLLOUTS: u32 = 1 << 12;

    /// The iterations per rollout for a given budget.
    pub fn rollout_iterations(iterations: u64) -> u64 {
        (3 * iterations.isqrt() / 2).clamp(10, 1000)
    }

    /// For a given budget, how many ways to end phase 1 are evaluated, and how many of them get
    /// rollouts.
    pub fn phase_ends(iterations: u64) -> (usize, usize) {
        let field = (iterations.isqrt() / 7).clamp(2, 128);
        ((iterations / 100).clamp(field, 1024) as usize, field as usize)
    }

    /// A rough lower bound on the iterations needed to prove a line of this many moves optimal.
    pub fn iterations_to_solve(moves: usize) -> u64 {
        20u64.saturating_pow(moves.saturating_sub(2) as u32)
    }
}

/// The solo beam. Training uses it, so changing these requires retraining the solo weights.
pub mod beam {
    use crate::search::eval::{POINT, Points};

    /// The most lines that are kept, which bounds the memory.
    pub const MAX_WIDTH: usize = 1 << 15;
    /// The most placements that are considered after one line.
    pub const MAX_BRANCHES: usize = 24;
    /// How many placements are evaluated for each line that is kept.
    pub const EVALUATED_PER_KEPT: usize = 3;
    /// A line is pruned if it looks this much worse than the best finished line.
    pub const PRUNING_MARGIN: Points = 6 * POINT;
    /// A line's crowding penalty grows by this much each time the number of better lines with the
    /// same tiles doubles.
    pub const CROWDING: Points = POINT / 2;
    /// About how many tiles a good line leaves on the wheel.
    pub const SPARE_TILES: usize = 4;

    /// The minimum number of steps to spread a budget over, since some lines need every tile. A
    /// very narrow beam does better by spending early.
    pub fn min_steps(iterations: u64) -> usize {
        if iterations < 64 { 2 } else { 3 }
    }
}

//! The value features of a display by itself, for any number of players.
//!
//! The search spends most of its time here, and a wrong guess at a branch costs as much as the work
//! on a cell. So the loops are flat, and lists grow by a condition rather than under one.

use super::frontier::{ByCell, Frontier, LANES, MAX_CELLS, MAX_TASKS};
use crate::rules::Color;
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::tasks::{Dots, Gain};
use crate::search::eval::network::Features;

families! { 0;
    /// A free cell: its longest support, all its other support, its neighbors beyond the first, its
    /// colors beyond the first.
    CELL[4, 5, 2, 2];
    /// A free cell and a color that is missed there: tasks completed, dots served, support in
    /// that color, other support, tasks brought to their last dot.
    DEMAND[2, 4, 2, 3, 2];
    /// A free cell where colors compete: their number less two, the most tasks that one would
    /// complete, the tasks of the others.
    CONFLICT[2, 2, 3];
    /// A color: the most tasks and dots that one tile would gain, its longest support.
    COLOR[3, 5, 4];
    /// A color: the tasks within reach that miss it, those that miss nothing else, the most tasks
    /// that one tile would gain.
    WANTED[6, 3, 2];
    /// A color: the cells that touch it, those where it would serve a dot, those where it would
    /// complete a task.
    ROOM[6, 5, 4];
    /// A tile with open tasks: their number, its free sides, the colors that need such a side.
    TILE[3, 3, 4];
    /// An open task: missing dots that a growing chain can serve, other missing dots, the colors
    /// of those, the tile's free sides.
    TASK[4, 4, 3, 3];
    /// A task within reach: missing dots, missing colors, the longest chain that could join in.
    REACH[4, 4, 3];
    /// The tasks within reach that miss one dot, two, and more.
    BACKLOG[6, 6, 5];
}

/// A spot is a cell and a color, in one byte.
const SPOTS: usize = 4 * MAX_CELLS;

/// What a walk along the free cells finds, beyond what a frontier keeps.
struct Survey<M> {
    /// The tiles with at least one, two and three free sides.
    exposed: [M; 3],
    /// The tiles of the chains that can still grow.
    growing: M,
    neighbors: [u8; MAX_CELLS],
    reach: [M; MAX_CELLS],
    /// The spots where a tile would serve older ones, and for each spot, those tiles.
    spots: [u8; SPOTS],
    num_spots: usize,
    served: [M; SPOTS],
    /// The tasks that a tile would bring to their last dot.
    primed: ByCell,
}

/// Lists the features of a display, and fills in a frontier that is empty.
#[inline(always)]
pub fn describe<M: Mask>(display: &Display<M>, frontier: &mut Frontier, out: &mut impl Features) {
    let mut survey = Survey {
        exposed: [M::EMPTY; 3],
        growing: M::EMPTY,
        neighbors: [0; MAX_CELLS],
        reach: [M::EMPTY; MAX_CELLS],
        spots: [0; SPOTS],
        num_spots: 0,
        served: [M::EMPTY; SPOTS],
        primed: [[0; MAX_CELLS]; 4],
    };
    survey.walk(display, frontier);
    survey.serve(display, frontier);
    survey.describe_cells(frontier, out);
    describe_colors(frontier, out);
    survey.describe_tasks(display, frontier, out);
    describe_reach(frontier, out);
}

impl<M: Mask> Survey<M> {
    #[inline(always)]
    fn walk(&mut self, display: &Display<M>, frontier: &mut Frontier) {
        let (mut exposed, mut growing, mut num_spots) = (self.exposed, self.growing, 0);
        for (index, cell) in (0..MAX_CELLS).zip(display.grid.free_cells()) {
            let (neighbors, contact) = (display.grid.neighbor_set(cell), display.contact(cell));
            let [one, two, three] = exposed;
            exposed = [one | neighbors, two | one & neighbors, three | two & neighbors];
            growing |= contact.reach;
            (self.neighbors[index], self.reach[index]) = (neighbors.count() as u8, contact.reach);
            for color in 0..4 {
                frontier.supports[color][index] = contact.support[color] as u8;
                let served = contact.borders[color] & display.wanting[color];
                self.served[4 * index + color] = served;
                self.spots[num_spots % SPOTS] = (4 * index + color) as u8;
                num_spots += usize::from(!served.is_empty());
            }
        }
        (self.exposed, self.growing, self.num_spots) = (exposed, growing, num_spots);
        frontier.num_cells = display.grid.num_free().min(MAX_CELLS);
    }

    /// Sums up what each spot would do. One that serves several tiles queues up again.
    #[inline(always)]
    fn serve(&mut self, display: &Display<M>, frontier: &mut Frontier) {
        let (mut queue, mut next, mut end) = (self.spots, 0, self.num_spots);
        while next < end {
            let spot = usize::from(queue[next % SPOTS]);
            let (cell, color, served) = (spot / 4, spot % 4, self.served[spot]);
            self.served[spot] = served.without_lowest();
            queue[end % SPOTS] = spot as u8;
            (next, end) = (next + 1, end + usize::from(!served.without_lowest().is_empty()));

            let (index, reach) = (served.lowest(), self.reach[cell]);
            let before = display.tiles[index].missing;
            let after = display.missing_when_served(index, Color::ALL[color], reach);
            let Gain { tasks, dots } = Gain::between(before, after);
            let primed = (after.num_single() + tasks).saturating_sub(before.num_single());
            let raise = |sum: &mut u8, by: usize| *sum = sum.wrapping_add(by as u8);
            raise(&mut frontier.tasks[color][cell], tasks);
            raise(&mut frontier.dots[color][cell], dots);
            raise(&mut self.primed[color][cell], primed);
        }
    }

    #[inline(always)]
    fn describe_cells(&self, frontier: &mut Frontier, out: &mut impl Features) {
        let (mut totals, mut cells, mut conflicts) =
            ([0; MAX_CELLS], [0; MAX_CELLS], [0; MAX_CELLS]);
        for block in 0..frontier.num_cells.div_ceil(LANES).min(MAX_CELLS / LANES) {
            for cell in block * LANES..(block + 1) * LANES {
                let (mut total, mut longest, mut touched) = (0, 0, 0u8);
                let (mut missed, mut most_tasks, mut all_tasks) = (0u8, 0, 0);
                for color in 0..4 {
                    let support = frontier.supports[color][cell].min(4);
                    let tasks = frontier.tasks[color][cell].min(15);
                    frontier.supports[color][cell] = support;
                    (total, longest) = (total + support, longest.max(support));
                    (all_tasks, most_tasks) = (all_tasks + tasks, most_tasks.max(tasks));
                    touched += support.min(1);
                    missed += frontier.dots[color][cell].min(1);
                }
                let (neighbors, touched) = (self.neighbors[cell].max(1), touched.max(1));
                totals[cell] = total;
                cells[cell] = CELL.of_bytes([longest, total - longest, neighbors - 1, touched - 1]);
                let conflict = [missed.saturating_sub(2), most_tasks, all_tasks - most_tasks];
                conflicts[cell] = u16::from(missed >= 2) * CONFLICT.of_bytes(conflict);
            }
        }
        for (&cell, &conflict) in cells[..frontier.num_cells].iter().zip(&conflicts) {
            out.add(cell.into());
            out.add_if(conflict > 0, conflict.into());
        }
        for &spot in &self.spots[..self.num_spots] {
            let (cell, color) = (usize::from(spot / 4), usize::from(spot % 4));
            let at = |numbers: &ByCell| usize::from(numbers[color][cell]);
            let (tasks, dots, support) =
                (at(&frontier.tasks), at(&frontier.dots), at(&frontier.supports));
            let others = usize::from(totals[cell]) - support;
            out.add(DEMAND.of([tasks, dots, support, others, at(&self.primed)]));
        }
    }

    #[inline(always)]
    fn describe_tasks(
        &self,
        display: &Display<M>,
        frontier: &mut Frontier,
        out: &mut impl Features,
    ) {
        let ([turquoise, blue, red, yellow], mut num_open) = (display.wanting, 0);
        for index in (turquoise | blue | red | yellow).members() {
            let (missing, mut sides) = (display.tiles[index].missing, 0);
            for exposed in self.exposed {
                sides += usize::from(!(exposed & M::bit(index)).is_empty());
            }
            let touched = display.count_colors(display.tiles[index].reach & self.growing);
            let touched = Dots::supports(touched).saturated();
            out.add(TILE.of([missing.num_tasks(), sides, missing.without(touched).num_colors()]));
            for task in 0..3 {
                let (is_open, task) = (missing.has_task(task), missing.of_task(task));
                let Need { near, apart, colors } = Need::of(task, touched);
                out.add_if(is_open, TASK.of([near, apart, colors, sides]));
                frontier.open[num_open] = task;
                num_open = (num_open + usize::from(is_open & (colors <= sides))).min(MAX_TASKS - 1);
            }
        }
        frontier.num_open = num_open;
    }
}

#[inline(always)]
fn describe_colors(frontier: &mut Frontier, out: &mut impl Features) {
    for color in 0..4 {
        let (support, touching) = most_and_count(&frontier.supports[color]);
        let (tasks, completing) = most_and_count(&frontier.tasks[color]);
        let (dots, serving) = most_and_count(&frontier.dots[color]);
        (frontier.support[color], frontier.demand[color]) = (support, Gain { tasks, dots });
        out.add(COLOR.of([tasks, dots, support]));
        out.add(ROOM.of([touching, serving, completing]));
    }
}

/// The highest of the numbers, and how many are not 0.
#[inline(always)]
fn most_and_count(numbers: &[u8; MAX_CELLS]) -> (usize, usize) {
    let (mut most, mut count) = (0, 0);
    for &number in numbers {
        (most, count) = (most.max(number), count + number.min(1));
    }
    (most.into(), count.into())
}

#[inline(always)]
fn describe_reach(frontier: &mut Frontier, out: &mut impl Features) {
    // These have a byte for each color, or for each count of dots.
    let (mut wanted, mut alone, mut backlog) = (0u32, 0u32, 0u32);
    let chains = u32::from_le_bytes(frontier.support.map(|support| (1 << support.min(3)) - 1));
    for task in frontier.open_tasks() {
        let (dots, colors) = (task.count(), task.colors());
        wanted += colors;
        alone += colors * u32::from(colors.count_ones() == 1);
        backlog += 1 << (8 * (dots - 1).min(2));
        let joining = chains & (7 * task.without_one_of_each().colors());
        let joining = joining | joining >> 16;
        let longest = ((joining | joining >> 8) & 7).count_ones();
        out.add(REACH.of([dots, colors.count_ones() as usize, longest as usize]));
    }
    frontier.wanted = wanted.to_le_bytes().map(usize::from);
    for (color, alone) in alone.to_le_bytes().into_iter().enumerate() {
        out.add(WANTED.of([frontier.wanted[color], alone.into(), frontier.demand[color].tasks]));
    }
    let [one, two, more, _] = backlog.to_le_bytes();
    out.add(BACKLOG.of([one.into(), two.into(), more.into()]));
}

/// The missing dots of a task, by whether its tile touches a chain of their color.
pub struct Need {
    /// The dots that a longer chain would serve.
    pub near: usize,
    /// The other dots.
    pub apart: usize,
    /// The colors of those. Each takes a free side.
    pub colors: usize,
}

impl Need {
    /// `touched` has all dots of those colors.
    #[inline(always)]
    pub fn of(task: Dots, touched: Dots) -> Self {
        let apart = task.without(touched);
        Self {
            near: task.count() - apart.count(),
            apart: apart.count(),
            colors: apart.num_colors(),
        }
    }
}

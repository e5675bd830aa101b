//! Tasks, packed so that a single AND checks all three tasks of a tile.

use std::ops::Add;

use super::error::require;
use super::{Color, SetupError};

/// One to four dots, counted by color. It prints as `TTR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Task([u8; 4]);

impl Task {
    /// A task with these numbers of turquoise, blue, red and yellow dots.
    pub fn new(dots: [u8; 4]) -> Result<Self, SetupError> {
        let total: u32 = dots.into_iter().map(u32::from).sum();
        require((1..=4).contains(&total), "a task must have 1 to 4 dots")?;
        Ok(Self(dots))
    }

    /// The number of dots of each color.
    pub fn dots(self) -> [u8; 4] {
        self.0
    }
}

/// What a placement achieves.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gain {
    /// The tasks that it completes.
    pub tasks: usize,
    /// The dots that it serves, whether or not that completes their task.
    pub dots: usize,
}

impl Gain {
    /// The gain of going from the missing dots `before` to those `after`.
    #[inline(always)]
    pub fn between(before: Dots, after: Dots) -> Self {
        Self { tasks: before.num_tasks() - after.num_tasks(), dots: before.count() - after.count() }
    }
}

impl Add for Gain {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { tasks: self.tasks + other.tasks, dots: self.dots + other.dots }
    }
}

/// The dots of up to three tasks, one bit per dot.
///
/// Each task has a 20-bit lane with four bits per color, and n dots set the lowest n of those bits.
/// A support uses the same layout, repeated in all three lanes. So `tasks.without(support)` leaves
/// the missing dots, and a task is completed when its lane is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Dots(u64);

const LANE: usize = 20;
const EVERY_LANE: u64 = 1 | 1 << LANE | 1 << (2 * LANE);

/// The dots that each support serves, by color and count. No support reaches 256.
static SUPPORT: [[u64; 256]; 4] = {
    let (mut table, mut index) = ([[0; 256]; 4], 0);
    while index < 4 * 256 {
        let (color, count) = (index / 256, index % 256);
        table[color][count] =
            (if count < 4 { (1 << count) - 1 } else { 15 } * EVERY_LANE) << (4 * color);
        index += 1;
    }
    table
};

impl Dots {
    pub fn of_tasks(tasks: &[Task]) -> Self {
        let lane = |task: &Task| {
            Color::ALL.map(|c| Self::support(c, task.0[c as usize].into()).0 & 0xFFFF).iter().sum()
        };
        Self(tasks.iter().rev().map(lane).fold(0, |dots, lane: u64| dots << LANE | lane))
    }

    /// The dots that a support of `count` tiles of one color serves.
    #[inline(always)]
    pub fn support(color: Color, count: usize) -> Self {
        Self(SUPPORT[color as usize][usize::from(count as u8)])
    }

    /// The dots served by a support with these counts of each color.
    #[inline(always)]
    pub fn supports(counts: [usize; 4]) -> Self {
        let mut dots = 0;
        for color in Color::ALL {
            dots |= Self::support(color, counts[color as usize]).0;
        }
        Self(dots)
    }

    #[inline(always)]
    pub fn without(self, support: Self) -> Self {
        Self(self.0 & !support.0)
    }

    /// The dots of one color.
    #[inline(always)]
    pub fn of_color(self, color: Color) -> Self {
        Self(self.0 & (15 * EVERY_LANE) << (4 * color as usize))
    }

    /// These dots, with one color replaced by its dots in `other`.
    #[inline(always)]
    pub fn with_color_of(self, other: Self, color: Color) -> Self {
        let all = (15 * EVERY_LANE) << (4 * color as usize);
        Self(self.0 & !all | other.0 & all)
    }

    /// The number of dots.
    #[inline(always)]
    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The number of tasks that have a dot. Adding to a lane carries out of it unless it is empty.
    #[inline(always)]
    pub fn num_tasks(self) -> usize {
        ((self.0 + 0xFFFF * EVERY_LANE) & (0x10000 * EVERY_LANE)).count_ones() as usize
    }

    /// Removes one dot from each task.
    #[inline(always)]
    pub fn without_one(self) -> Self {
        Self(self.0 & ((self.0 | (0x10000 * EVERY_LANE)) - EVERY_LANE))
    }

    /// The number of colors that have a dot.
    #[inline(always)]
    pub fn num_colors(self) -> usize {
        let lane = self.0 | self.0 >> LANE | self.0 >> (2 * LANE);
        let pairs = lane | lane >> 2;
        ((pairs | pairs >> 1) & 0x1111).count_ones() as usize
    }

    /// Turns a support into one that serves every dot of its colors.
    #[inline(always)]
    pub fn saturated(self) -> Self {
        Self((self.0 & (0x1111 * EVERY_LANE)) * 15)
    }

    /// The dots of one task, moved to the first lane.
    #[inline(always)]
    pub fn of_task(self, index: usize) -> Self {
        Self(self.0 >> (LANE * index) & 0xFFFF)
    }

    /// The first task, with four bits for each color.
    #[inline(always)]
    pub fn first_task_bits(self) -> u16 {
        self.0 as u16
    }

    #[inline(always)]
    pub fn has_color(self, color: Color) -> bool {
        self.0 >> (4 * color as usize) & (15 * EVERY_LANE) != 0
    }

    /// A byte for each color, which is 1 if a task has a dot of it.
    #[inline(always)]
    pub fn colors(self) -> u32 {
        let lane = (self.0 | self.0 >> LANE | self.0 >> (2 * LANE)) as u32;
        (spread(lane) + 0x0F0F_0F0F) >> 4 & 0x0101_0101
    }

    /// A bit for each color that appears in any task.
    #[inline(always)]
    pub fn color_set(self) -> u8 {
        (self.colors().wrapping_mul(0x0102_0408) >> 24) as u8
    }

    /// The number of dots of each color in one task.
    #[inline(always)]
    pub fn counts(self, task: usize) -> [u8; 4] {
        let dots = spread((self.0 >> (LANE * task)) as u32);
        (0..4).map(|bit| dots >> bit & 0x0101_0101).sum::<u32>().to_le_bytes()
    }

    #[inline(always)]
    pub fn has_task(self, index: usize) -> bool {
        (self.0 >> (LANE * index)) & 0xFFFF != 0
    }

    /// Task number `index`, or `None` if it has no dots.
    #[inline(always)]
    pub fn task(self, index: usize) -> Option<Task> {
        self.has_task(index).then(|| Task(self.counts(index)))
    }
}

/// Spreads the four bits of each color in a lane into separate bytes.
#[inline(always)]
fn spread(lane: u32) -> u32 {
    let halves = (lane & 0xFF) | (lane & 0xFF00) << 8;
    (halves | halves << 4) & 0x0F0F_0F0F
}

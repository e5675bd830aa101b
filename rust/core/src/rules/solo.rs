//! The phases and the score of a solo game.

use super::wheel::SLOTS;

pub(crate) const SOLO_DISCS: u8 = 21;
/// The number of discs to place in phase 1 of a solo game.
pub const PHASE_DISCS: u8 = 8;
/// The penalty points for each disc that was not placed.
pub(crate) const PENALTY: u16 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Solo {
    /// The total cost of the tiles in the display.
    pub cost: u16,
    /// The score of phase 1, once it has ended.
    pub note: Option<u16>,
}

impl Solo {
    #[inline(always)]
    pub fn may_end_phase(&self, discs_left: u8) -> bool {
        self.note.is_none() && SOLO_DISCS - discs_left >= PHASE_DISCS
    }

    #[inline(always)]
    pub fn end_phase(&mut self, discs_left: u8) {
        let short = PHASE_DISCS.saturating_sub(SOLO_DISCS - discs_left);
        self.note = Some(self.cost + PENALTY * u16::from(short));
    }

    /// The highest possible score of phase 1 with these tiles.
    pub fn highest_note(&self) -> u16 {
        self.cost + PENALTY * u16::from(PHASE_DISCS)
    }

    #[inline(always)]
    pub fn score(&self, discs_left: u8) -> Option<u16> {
        Some(self.note? + self.cost + PENALTY * u16::from(discs_left))
    }
}

/// The score for taking the most expensive tiles in both phases and placing no discs.
pub(crate) fn worst_score(ascending_costs: &[u8]) -> u16 {
    let total_of_highest =
        |count| ascending_costs.iter().rev().take(count).copied().map(u16::from).sum();
    let note = Solo { cost: total_of_highest(SLOTS - 1), note: None }.highest_note();
    Solo { cost: total_of_highest(2 * (SLOTS - 1)), note: Some(note) }
        .score(SOLO_DISCS)
        .unwrap_or(note)
}

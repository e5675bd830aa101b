//! The phases and the score of a solo game.

pub(crate) const SOLO_DISCS: u8 = 21;
/// The discs that phase 1 asks for.
pub(crate) const PHASE_DISCS: u8 = 8;
/// The points for each disc that is short.
pub(crate) const PENALTY: u16 = 10;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Solo {
    /// The total cost of the tiles in the display.
    pub cost: u16,
    /// What phase 1 scored, once it has ended.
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

    #[inline(always)]
    pub fn score(&self, discs_left: u8) -> Option<u16> {
        Some(self.note? + self.cost + PENALTY * u16::from(discs_left))
    }
}

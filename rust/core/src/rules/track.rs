//! The players' times, and whose turn it is.

use std::hash::{Hash, Hasher};

pub(crate) const MAX_PLAYERS: usize = 4;

/// A marker for each player. The lowest marker moves next.
///
/// From the highest bits down, a marker holds the time, a countdown and the player. The countdown
/// decreases with every move, so the last player to arrive at a time moves first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Track {
    markers: [u32; MAX_PLAYERS],
    countdown: u16,
    current: u8,
}

impl Track {
    /// A track on which players at equal times move in the order given.
    #[inline(always)]
    pub fn new(turn_order: &[usize], times: [u16; MAX_PLAYERS]) -> Self {
        let mut track = Self { markers: [u32::MAX; MAX_PLAYERS], countdown: 1 << 13, current: 0 };
        for &player in turn_order.iter().rev() {
            track.arrive(player, times[player]);
        }
        track
    }

    #[inline(always)]
    fn arrive(&mut self, player: usize, time: u16) {
        self.countdown -= 1;
        self.markers[player] =
            u32::from(time) << 16 | u32::from(self.countdown) << 2 | player as u32;
        let [a, b, c, d] = self.markers;
        self.current = (a.min(b).min(c.min(d)) % 4) as u8;
    }

    /// Moves the marker of the player whose turn it is.
    #[inline(always)]
    pub fn advance(&mut self, cost: u8) {
        let player = self.current_player();
        self.arrive(player, self.time(player) + u16::from(cost));
    }

    /// The marker of the player whose turn it is, without its time.
    #[inline(always)]
    pub fn current_arrival(&self) -> u16 {
        self.markers[self.current_player()] as u16
    }

    /// Reverses [`Track::advance`], given the [`Track::current_arrival`] from before it.
    #[inline(always)]
    pub fn retreat(&mut self, arrival: u16, cost: u8) {
        self.current = (arrival % 4) as u8;
        let time = self.time(self.current_player()) - u16::from(cost);
        self.markers[self.current_player()] = u32::from(time) << 16 | u32::from(arrival);
        self.countdown += 1;
    }

    #[inline(always)]
    pub fn time(&self, player: usize) -> u16 {
        (self.markers[player] >> 16) as u16
    }

    #[inline(always)]
    pub fn current_player(&self) -> usize {
        usize::from(self.current) % MAX_PLAYERS
    }

    /// How many players move before this one.
    #[inline(always)]
    pub fn players_ahead(&self, player: usize) -> usize {
        self.markers.iter().filter(|&&marker| marker < self.markers[player]).count()
    }

    /// The visible part of the track, which leaves out the countdown.
    fn visible(&self) -> [(u16, usize); MAX_PLAYERS] {
        std::array::from_fn(|player| (self.time(player), self.players_ahead(player)))
    }
}

impl PartialEq for Track {
    fn eq(&self, other: &Self) -> bool {
        self.visible() == other.visible()
    }
}

impl Eq for Track {}

impl Hash for Track {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.visible().hash(hasher);
    }
}

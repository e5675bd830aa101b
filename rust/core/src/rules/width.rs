//! A state whose mask width is chosen at run time.

use std::borrow::Cow;
use std::collections::TryReserveError;

use super::display::Display;
use super::mask::{Mask, Narrow, Small, Wide};
use super::state::State;

/// A small state is widened ahead of time once a display has more tiles than this. With the
/// standard deck, that leaves room for the longest run of moves that one player can have.
const SMALL_TILES: usize = Small::CAPACITY - 8;

#[derive(Clone)]
pub(crate) enum AnyState {
    /// A compact form of a narrow state, for the rows of a batch. It has room for at least one more
    /// tile in each display, and is widened before it runs out.
    Small(State<Small>),
    Narrow(State<Narrow>),
    Wide(State<Wide>),
}

/// A state whose displays have room for the rest of the game, so that a search can play on in it.
#[derive(Clone)]
pub(crate) enum FullState {
    Narrow(State<Narrow>),
    Wide(State<Wide>),
}

/// Evaluates an expression for the [`State`] inside an [`AnyState`], whatever its width.
macro_rules! with_state {
    ($any:expr, $state:ident => $body:expr) => {
        match $any {
            $crate::rules::width::AnyState::Small($state) => $body,
            $crate::rules::width::AnyState::Narrow($state) => $body,
            $crate::rules::width::AnyState::Wide($state) => $body,
        }
    };
}

/// Like [`with_state`], for code that plays moves on copies of the state. A small state is
/// converted to a narrow one first.
macro_rules! with_full_state {
    ($any:expr, $state:ident => $body:expr) => {
        match $any {
            $crate::rules::width::AnyState::Wide($state) => $body,
            other => {
                let $state = &*other.narrow();
                $body
            }
        }
    };
}
pub(crate) use {with_full_state, with_state};

impl AnyState {
    /// The state with narrow masks. Panics if it is wide.
    pub fn narrow(&self) -> Cow<'_, State<Narrow>> {
        match self {
            Self::Small(state) => Cow::Owned(state.converted().expect("memory for a state")),
            Self::Narrow(state) => Cow::Borrowed(state),
            Self::Wide(_) => panic!("a wide state does not fit in narrow masks"),
        }
    }

    pub fn to_full(&self) -> FullState {
        match self {
            Self::Wide(state) => FullState::Wide(state.clone()),
            _ => FullState::Narrow(self.narrow().into_owned()),
        }
    }

    /// Whether this fits in a small state with room to spare.
    #[inline(always)]
    pub fn fits_small(&self) -> bool {
        match self {
            Self::Small(state) => state.fits(SMALL_TILES),
            Self::Narrow(state) => state.fits(SMALL_TILES),
            Self::Wide(_) => false,
        }
    }

    #[inline(always)]
    pub fn is_nearly_full(&self) -> bool {
        matches!(self, Self::Small(state) if !state.fits(SMALL_TILES))
    }

    /// A copy that takes as little memory as it can.
    pub fn compact_copy(&self) -> Result<Self, TryReserveError> {
        Ok(match self {
            Self::Small(state) => Self::Small(state.try_clone()?),
            Self::Narrow(state) if self.fits_small() => Self::Small(state.converted()?),
            Self::Narrow(state) => Self::Narrow(state.try_clone()?),
            Self::Wide(state) => Self::Wide(state.try_clone()?),
        })
    }

    /// Converts a small state to a narrow one.
    #[inline(never)]
    pub fn widen(&mut self) -> Result<(), TryReserveError> {
        if let Self::Small(state) = self {
            *self = Self::Narrow(state.converted()?);
        }
        Ok(())
    }

    /// Copies a state with the same deck and players into this one, reusing memory where possible.
    pub fn restore(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Small(own), Self::Small(state)) => own.restore(state),
            (Self::Narrow(own), Self::Narrow(state)) => own.restore(state),
            (Self::Wide(own), Self::Wide(state)) => own.restore(state),
            (Self::Narrow(own), Self::Small(state)) => own.convert_from(state),
            (Self::Small(own), Self::Narrow(state)) if other.fits_small() => {
                own.convert_from(state)
            }
            _ => *self = other.clone(),
        }
    }
}

impl<M: Mask> State<M> {
    /// Whether no display has more than this many tiles.
    #[inline(always)]
    fn fits(&self, tiles: usize) -> bool {
        // The table usually settles this, which avoids a cache miss on the displays.
        self.num_drawn() - self.table.wheel.num_tiles() <= tiles
            || self.displays.iter().all(|display| display.len <= tiles)
    }

    /// A copy with masks of another width, which must have room for its displays.
    fn converted<N: Mask>(&self) -> Result<State<N>, TryReserveError> {
        let mut displays = Vec::new();
        displays.try_reserve_exact(self.displays.len())?;
        displays.resize(self.displays.len(), Display::new());
        let mut state =
            State { deck: self.deck.clone(), pile: self.pile, table: self.table, displays };
        state.convert_from(self);
        Ok(state)
    }

    fn convert_from<N: Mask>(&mut self, other: &State<N>) {
        (self.pile, self.table) = (other.pile, other.table);
        for (own, display) in self.displays.iter_mut().zip(&other.displays) {
            own.convert_from(display);
        }
    }
}

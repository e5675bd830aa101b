//! Games that several rows share until one of their batches changes.
//!
//! A copy of a game needs 13 kB of fresh memory, which takes the system longer than ten moves. Most
//! copies are never needed: the rows are only looked at, or their old batch is dropped first.

use std::collections::TryReserveError;
use std::mem;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::Batch;
use crate::rules::Game;

/// A row's game. One of its own lies in the row, so that a step follows no pointer to it.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant)]
pub(super) enum Slot {
    Own(Game),
    Shared(Arc<Game>),
    /// For the moment in which it turns from one into the other.
    Empty,
}

impl Slot {
    /// A game of its own is copied, and a shared one stays shared.
    pub fn try_clone(&self) -> Result<Self, TryReserveError> {
        if let Self::Own(game) = self { game.try_clone().map(Self::Own) } else { Ok(self.clone()) }
    }
}

impl Deref for Slot {
    type Target = Game;

    #[inline(always)]
    fn deref(&self) -> &Game {
        match self {
            Self::Own(game) => game,
            Self::Shared(game) => game,
            Self::Empty => unreachable!(),
        }
    }
}

impl DerefMut for Slot {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Game {
        let Self::Own(game) = self else { unreachable!("a batch unshares before it changes") };
        game
    }
}

impl Batch {
    /// Lets [`Batch::take`] hand out these rows without copying them yet.
    pub fn share(&mut self, indexes: &[usize]) {
        for &index in indexes {
            let slot = &mut self.rows[index].game;
            if matches!(slot, Slot::Own(_))
                && let Slot::Own(game) = mem::replace(slot, Slot::Empty)
            {
                *slot = Slot::Shared(Arc::new(game));
                self.shared.push(index);
            }
        }
    }

    /// Makes the copies that [`Batch::share`] has put off. Any change to a batch does that first,
    /// but panics if the memory is full.
    pub fn unshare(&mut self) -> Result<(), TryReserveError> {
        while let Some(&index) = self.shared.last() {
            let slot = &mut self.rows[index].game;
            if matches!(slot, Slot::Shared(game) if Arc::strong_count(game) > 1) {
                *slot = Slot::Own(Game::try_clone(slot)?);
            } else if let Slot::Shared(game) = mem::replace(slot, Slot::Empty) {
                *slot = Slot::Own(Arc::unwrap_or_clone(game));
            }
            self.shared.pop();
        }
        Ok(())
    }

    pub(super) fn prepare_change(&mut self) {
        self.unshare().expect("memory for the rows that were shared");
    }
}

//! What a batch refuses.

use std::fmt;

use super::Batch;

/// A slice whose length does not fit a [`Batch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LengthError {
    /// The name of the argument.
    pub name: &'static str,
    /// The length that it must have.
    pub expected: usize,
    /// The length that it has.
    pub found: usize,
}

impl fmt::Display for LengthError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, expected, found } = self;
        write!(f, "{name} must have a length of {expected}, not {found}")
    }
}

impl std::error::Error for LengthError {}

/// Why [`Batch::step`] played nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StepError {
    /// A slice does not fit.
    Length(LengthError),
    /// The action of this row is illegal.
    Illegal(usize),
}

impl From<LengthError> for StepError {
    fn from(error: LengthError) -> Self {
        Self::Length(error)
    }
}

impl fmt::Display for StepError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length(error) => error.fmt(f),
            Self::Illegal(row) => write!(f, "the action of row {row} is illegal"),
        }
    }
}

impl std::error::Error for StepError {}

impl Batch {
    /// Fails unless a slice has `width` items for each row.
    pub(super) fn fit<T>(
        &self,
        name: &'static str,
        slice: &[T],
        width: usize,
    ) -> Result<(), LengthError> {
        let (expected, found) = (self.rows.len() * width, slice.len());
        if expected == found { Ok(()) } else { Err(LengthError { name, expected, found }) }
    }
}

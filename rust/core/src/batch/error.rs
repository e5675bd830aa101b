//! The errors of a batch.

use std::fmt;

use super::Batch;

/// A slice has the wrong length for a [`Batch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LengthError {
    /// The name of the argument.
    pub name: &'static str,
    /// The required length.
    pub expected: usize,
    /// The actual length.
    pub found: usize,
}

impl fmt::Display for LengthError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, expected, found } = self;
        write!(f, "{name} must have a length of {expected}, not {found}")
    }
}

impl std::error::Error for LengthError {}

/// Why [`Batch::step`] failed. No move was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StepError {
    /// A slice has the wrong length.
    Length(LengthError),
    /// The action for this row is illegal.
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
            Self::Illegal(row) => write!(f, "illegal action in row {row}"),
        }
    }
}

impl std::error::Error for StepError {}

impl Batch {
    /// Checks that a slice has `width` items per row.
    pub(super) fn check_len<T>(
        &self,
        name: &'static str,
        slice: &[T],
        width: usize,
    ) -> Result<(), LengthError> {
        let (expected, found) = (self.rows.len() * width, slice.len());
        if expected == found { Ok(()) } else { Err(LengthError { name, expected, found }) }
    }
}

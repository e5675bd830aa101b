//! Text notation: `TTR` is a task, `#15 T6 BB YY R` a tile, and `17@2,-1` a move.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use crate::rules::{Cell, Color, Move, SetupError, Task, Tile, TileId};

const LETTERS: [&str; 4] = ["T", "B", "R", "Y"];
const COLOR_NAMES: [&str; 4] = ["turquoise", "blue", "red", "yellow"];

/// The text could not be parsed as the requested type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ParseError {
    pub(crate) expected: &'static str,
}

impl Display for ParseError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "expected {}", self.expected)
    }
}

impl std::error::Error for ParseError {}

fn parsed<T>(expected: &'static str, parse: impl FnOnce() -> Option<T>) -> Result<T, ParseError> {
    parse().ok_or(ParseError { expected })
}

impl Display for Color {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(COLOR_NAMES[*self as usize])
    }
}

impl FromStr for Color {
    type Err = ParseError;

    /// Parses a color's name or letter, ignoring case.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let matches = |names: [&str; 4], color| names[color as usize].eq_ignore_ascii_case(text);
        parsed("one of the colors turquoise, blue, red and yellow", || {
            let is_named = |&color: &Color| matches(COLOR_NAMES, color) || matches(LETTERS, color);
            Color::ALL.into_iter().find(is_named)
        })
    }
}

impl Display for Task {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let letters = LETTERS.iter().zip(self.dots());
        f.pad(&letters.map(|(letter, dots)| letter.repeat(dots.into())).collect::<String>())
    }
}

impl FromStr for Task {
    type Err = SetupError;

    /// Parses one letter per dot, such as `TTR`.
    fn from_str(text: &str) -> Result<Self, SetupError> {
        let mut dots = [0u8; 4];
        for letter in text.chars() {
            let color = LETTERS.iter().position(|other| other.starts_with(letter));
            let color = color.ok_or(SetupError::Limit("a dot must be T, B, R or Y"))?;
            dots[color] = dots[color].saturating_add(1);
        }
        Self::new(dots)
    }
}

impl Display for TileId {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for TileId {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parsed("a tile id such as 17", || text.trim().parse().ok().map(Self))
    }
}

impl Display for Tile {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "#{} {}{}", self.id(), LETTERS[self.color() as usize], self.cost())?;
        self.tasks().try_for_each(|task| write!(f, " {task}"))
    }
}

impl FromStr for Tile {
    type Err = ParseError;

    /// Parses the id, the color's letter and the cost, and then the tasks.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        parsed("a tile such as #15 T6 BB YY R", || {
            let mut words = text.split_whitespace();
            let id = words.next()?.strip_prefix('#')?.parse().ok()?;
            let (color, cost) = words.next()?.split_at_checked(1)?;
            let tasks: Vec<Task> = words.map(str::parse).collect::<Result<_, _>>().ok()?;
            Self::new(id, color.parse().ok()?, cost.parse().ok()?, &tasks).ok()
        })
    }
}

impl Display for Cell {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

impl FromStr for Cell {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parsed("a cell such as 2,-1", || {
            let (x, y) = text.split_once(',')?;
            Some(Self { x: x.trim().parse().ok()?, y: y.trim().parse().ok()? })
        })
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(tile, cell) => write!(f, "{tile}@{cell}"),
            Self::Refill => f.write_str("refill"),
            Self::EndPhase => f.write_str("end-phase"),
        }
    }
}

impl FromStr for Move {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parsed("a move such as 17@2,-1, refill or end-phase", || match text.split_once('@') {
            Some((tile, cell)) => Some(Self::Place(tile.parse().ok()?, cell.parse().ok()?)),
            None => [Self::Refill, Self::EndPhase]
                .into_iter()
                .find(|other| other.to_string().eq_ignore_ascii_case(text.trim())),
        })
    }
}

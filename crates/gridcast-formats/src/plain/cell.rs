//! What one cell of a plain grid holds, and sets of symbols.

use std::fmt;

pub const CELLS: &str = "a cell is one symbol or a whole number";
/// The rows and columns that it takes to wall in a cell.
pub const ROOM: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cell {
    Number(i32),
    Symbol(char),
}

impl Cell {
    pub const BLANK: Self = Self::Symbol(' ');

    #[inline]
    pub fn parse(text: &str) -> Option<Self> {
        match *text.as_bytes() {
            [digit @ b'0'..=b'9'] => Some(Self::Number((digit - b'0').into())),
            [symbol @ b' '..=b'~'] => Some(Self::Symbol(symbol.into())),
            [] => Some(Self::BLANK),
            _ => match text.parse::<char>() {
                Ok(symbol) if symbol.is_control() || symbol == char::REPLACEMENT_CHARACTER => None,
                Ok(symbol) if symbol.is_whitespace() => Some(Self::BLANK),
                Ok(symbol) => Some(Self::Symbol(symbol)),
                Err(_) => whole_number(text).map(Self::Number),
            },
        }
    }

    /// Whether it is a symbol with no meaning of its own.
    pub fn is_new(self) -> bool {
        matches!(self, Self::Symbol(symbol) if !" #._Pp@".contains(symbol))
    }

    /// Whether it is a stroke of a line drawing.
    pub fn is_stroke(self) -> bool {
        matches!(self, Self::Symbol('+' | '-' | '|' | '/' | '\\' | '─'..='╿'))
    }

    /// Tells cells apart, and is small for the usual ones.
    #[inline]
    pub fn key(self) -> u64 {
        match self {
            Self::Number(number) => 2 * u64::from(number.wrapping_add(1).cast_unsigned()),
            Self::Symbol(symbol) => 2 * u64::from(symbol) + 1,
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Symbol(symbol) => symbol.fmt(formatter),
        }
    }
}

/// Takes `1.0`, `1.000e+00` and `0x01` too, as programs write them. Tiled's flipped tiles fill all 32 bits.
pub fn whole_number(text: &str) -> Option<i32> {
    let real = || text.replace(',', ".").parse::<f64>().ok().filter(|real| real.fract() == 0.0);
    let hexadecimal = || i64::from_str_radix(text.strip_prefix("0x")?, 16).ok();
    let number = text.parse::<i64>().ok().or_else(|| real().map(|real| real as i64)).or_else(hexadecimal)?;
    i32::try_from(number).ok().or_else(|| u32::try_from(number).ok().map(u32::cast_signed))
}

/// Whether a symbol lies between cells or after the last one.
#[inline]
pub fn is_filler(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | ';' | '"' | '\'')
}

/// The symbols of a text, so that most questions about a row need no pass over it. All beyond ASCII count as one.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Symbols(u128);

impl Symbols {
    pub const DIGITS: Self = Self::of("0123456789");
    pub const WALLS: Self = Self::of("#").and(Self::DIGITS);
    pub const LETTERS: Self = Self::of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyzé");
    /// Those that have a meaning of their own.
    pub const KNOWN: Self = Self::of("._Pp@ \t,;\"'").and(Self::WALLS);

    pub const fn of(text: &str) -> Self {
        let mut bytes = text.as_bytes();
        let mut set = 0;
        while let [byte, rest @ ..] = bytes {
            set |= Self::bit(*byte as u32);
            bytes = rest;
        }
        Self(set)
    }

    const fn bit(code: u32) -> u128 {
        1 << if code < 128 { code } else { 0 }
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn has(self, symbol: char) -> bool {
        self.0 & Self::bit(symbol.into()) != 0
    }
}

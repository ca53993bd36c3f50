//! What one cell of a plain grid holds, and sets of symbols.

use std::fmt;

pub const CELLS: &str = "a cell is one symbol or a whole number";
pub const QUOTES: [char; 2] = ['"', '\''];

#[derive(Clone, Copy, PartialEq)]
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
    pub const LETTERS: Self = Self::of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    pub const NOT_ASCII: Self = Self::of("é");
    pub const FILLER: Self = Self::of(" \t,;\"'");
    /// Those that have a meaning of their own.
    pub const KNOWN: Self = Self::of("#._Pp@").and(Self::DIGITS).and(Self::FILLER);

    pub const fn of(text: &str) -> Self {
        const BITS: &[u128; 256] = &{
            let mut bits = [1; 256];
            let mut byte = 0;
            while byte < 128 {
                bits[byte] <<= byte;
                byte += 1;
            }
            bits
        };
        let mut bytes = text.as_bytes();
        let mut set = 0;
        while let [byte, rest @ ..] = bytes {
            set |= BITS[*byte as usize];
            bytes = rest;
        }
        Self(set)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn shared_with(self, other: Self) -> Self {
        Self(self.0 & other.0)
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
        self.0 >> if symbol.is_ascii() { u32::from(symbol) } else { 0 } & 1 == 1
    }
}

//! What one cell of a plain grid says.

pub const CELLS: &str = "a cell is # or a whole number (a wall), 0 . _ or a space (empty), or P or @ (the start)";

#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    Empty,
    Start,
    Number(i32),
    Hash,
}

impl Cell {
    #[inline]
    pub fn parse(text: &str) -> Option<Self> {
        Some(match *text.as_bytes() {
            [digit @ b'0'..=b'9'] => Self::Number((digit - b'0').into()),
            [] | [b' ' | b'.' | b'_'] => Self::Empty,
            [b'#'] => Self::Hash,
            [b'P' | b'p' | b'@'] => Self::Start,
            _ => Self::Number(whole_number(text)?),
        })
    }
}

/// Takes `1.0` and `1.000e+00` too, as numeric libraries write them. Tiled's flipped tiles fill all 32 bits.
pub fn whole_number(text: &str) -> Option<i32> {
    let real = || text.replace(',', ".").parse::<f64>().ok().filter(|real| real.fract() == 0.0);
    let number = text.parse::<i64>().ok().or_else(|| real().map(|real| real as i64))?;
    i32::try_from(number).ok().or_else(|| u32::try_from(number).ok().map(u32::cast_signed))
}

//! Tells the lines that are no data, and finds the header among them.

use anyhow::{Result, ensure};

use super::kind::Kind;
use super::names::Column::{X, Y, Yaw};
use super::names::{Name, Unit, has};
use super::records::{Line, count_numbers, number};

/// What NumPy and MATLAB put before a header.
const COMMENT_MARKS: [char; 2] = ['#', '%'];
const MARKDOWN_FENCE: &str = "```";
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const OF_A_SENTENCE: &str = "and or is are of the then";
/// A file with more titles than this is some other text, and is not read to its end.
const MOST_TITLES: usize = 10_000;

/// A line of words, which may turn out to name the columns.
pub struct Header {
    pub names: Vec<Name>,
    pub byte: u64,
    /// It names the position, or a beam's angle.
    is_known: bool,
    /// It begins with a letter, and the file's separator parts its names, so it is no comment or sentence.
    is_firm: bool,
}

impl Header {
    fn of(line: &Line<'_>, text: &str, kind: Kind) -> Self {
        let is_loose = (line.is_spaced || line.fields.len() == 1) && text.contains([' ', ',', ';', '\t']);
        // A label may come first, as in `# columns: x y yaw`.
        let list = text.split_once(": ").map_or(text, |(_, list)| list).trim_start_matches(COMMENT_MARKS);
        let names: Vec<Name> = match is_loose {
            false => line.fields.iter().map(|field| Name::of(field)).collect(),
            true if list.contains(SEPARATORS) => list.split(SEPARATORS).map(str::trim).map(Name::of).collect(),
            true if list.trim().starts_with('[') => list.split_whitespace().map(Name::of).collect(),
            true => list.replace(" [", "[").replace(" (", "(").split_whitespace().map(Name::of).collect(),
        };
        let is_firm = !is_loose && text.trim_start().starts_with(char::is_alphabetic);
        let is_sentence = !is_firm && names.iter().any(|name| name.says(OF_A_SENTENCE));
        let is_known = !is_sentence
            && match kind {
                Kind::Angles(_) => has(&names, Yaw) || names.iter().any(|name| name.says("angle")),
                _ => has(&names, X) && has(&names, Y),
            };
        Self { names, byte: line.byte, is_known, is_firm }
    }

    /// Adds the units from the line below, if that is what it holds.
    fn take_units(&mut self, below: &Self) -> bool {
        let units = below.names.iter().filter(|name| name.is_unit()).count();
        let worded = below.names.iter().filter(|name| name.text.contains(char::is_alphanumeric)).count();
        let are_units = units > 0 && 2 * units >= worded && below.names.len() <= self.names.len();
        for (name, unit) in self.names.iter_mut().zip(&below.names).filter(|(_, unit)| are_units && unit.is_unit()) {
            *name = Name::of(&format!("{} {}", name.text, unit.text));
        }
        are_units
    }
}

/// What the lines since the last row of data have said.
#[derive(Default)]
pub struct Heading {
    /// The last of the likeliest.
    header: Option<Header>,
    pub titles: usize,
    /// A title or comment such as "yaw in radians".
    pub remark: Option<Name>,
    /// A title with digits, which is a damaged row if it is as wide as the rows: its byte and its fields.
    pub stray: Option<(u64, Vec<String>)>,
}

impl Heading {
    /// A remark holds for the whole file.
    pub fn after(remark: Option<Name>) -> Self {
        Self { remark, ..Self::default() }
    }

    /// Whether the line is a comment, a header, or a title: above all data and any firm header, and not mostly numbers.
    pub fn takes(&mut self, line: &Line<'_>, kind: Kind, is_above_data: bool) -> Result<bool> {
        let first = &line.fields[0];
        let numbers = if number(first).is_some() { return Ok(false) } else { count_numbers(line.fields) };
        let is_error = first == "#N/A"
            || first.ends_with(['!', '?']) && !first.contains(|next: char| next.is_lowercase() || next == ' ');
        let is_comment = first.starts_with('#') || first.starts_with(MARKDOWN_FENCE);
        ensure!(!(is_comment && is_error), "{first} is a spreadsheet's error, not a number");
        let text = line.fields.join(" ");
        let words = (numbers == 0).then(|| Header::of(line, &text, kind));
        if self.header.as_mut().zip(words.as_ref()).is_some_and(|(header, below)| header.take_units(below)) {
            return Ok(true);
        }
        let is_header = words.as_ref().is_some_and(|words| words.is_known);
        let is_under_header =
            self.header.as_ref().is_some_and(|above| above.is_known && (above.is_firm || numbers > 0));
        if !is_comment && !is_header {
            if !is_above_data || is_under_header || 2 * numbers > line.fields.len() {
                return Ok(false);
            }
            self.titles += 1;
            ensure!(self.titles <= MOST_TITLES, "{}, but so far there is only text", kind.expected());
            let is_word = first.chars().take(2).all(char::is_alphabetic);
            if numbers > 0 && !line.is_spaced || !is_word && text.contains(char::is_numeric) {
                self.stray = Some((line.byte, line.fields.to_vec()));
            }
        }
        if is_above_data && words.as_ref().is_none_or(|words| !words.is_firm) {
            let remark = line.fields.iter().chain([&text]).find_map(|text| remark(text, kind));
            self.remark = remark.or(self.remark.take());
        }
        let headers = self.header.take().into_iter().chain(words.filter(|words| words.is_known || words.is_firm));
        self.header = headers.max_by_key(|header| (header.is_known, header.is_firm));
        Ok(true)
    }

    /// The header of rows that are `width` values wide. Only a sure one may be of another width.
    pub fn header(&self, kind: Kind, width: usize) -> Option<&Header> {
        self.header.as_ref().filter(|Header { names, is_known, is_firm, .. }| {
            let has_all = width > 1 && kind.usual().iter().all(|&column| has(&names[..width.min(names.len())], column));
            names.len() == width || *is_known && (*is_firm || has_all)
        })
    }
}

/// A text as the yaw's name, if it says what unit that is in.
fn remark(text: &str, kind: Kind) -> Option<Name> {
    let subject = Name::of(text.trim_start_matches(['#', ' ']).split(' ').next()?);
    let is_about_yaw = matches!(kind, Kind::Angles(_)) || subject.is_sure_yaw() || subject.says("angle angles");
    Some(Name::of(text)).filter(|name| is_about_yaw && name.unit.is_some_and(Unit::is_angle))
}

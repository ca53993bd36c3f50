//! Cuts a file into rows of fields, whatever its encoding and separator.

use std::fs::File;
use std::io::{BufReader, Read, Seek, Take, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use csv::{ByteRecord, Reader, ReaderBuilder, Trim};
use encoding_rs_io::DecodeReaderBytes;

use super::names::Name;

/// The separator is judged from this much of the file.
const SAMPLE_BYTES: u64 = 16 << 10;
/// In bytes. It bounds the memory that one row can take.
const LONGEST_ROW: u64 = 1 << 20;
/// More than the CSV reader buffers.
const READ_AHEAD: u64 = 64 << 10;

pub struct Line<'a> {
    /// At least one, and the last is not blank.
    pub fields: &'a [String],
    /// Where it begins in the file.
    pub byte: u64,
    pub is_spaced: bool,
}

pub struct Records {
    path: PathBuf,
    file: File,
    separator: u8,
}

fn reader<R: Read>(source: R, separator: u8) -> Reader<Take<DecodeReaderBytes<R, Vec<u8>>>> {
    let text = DecodeReaderBytes::new(source).take(u64::MAX);
    ReaderBuilder::new().has_headers(false).flexible(true).trim(Trim::All).delimiter(separator).from_reader(text)
}

fn fields(record: &ByteRecord, separator: u8) -> Vec<String> {
    // Runs of spaces line columns up; they do not part empty ones.
    let kept = record.iter().filter(|field| separator != b' ' || !field.is_empty());
    let mut fields: Vec<String> =
        kept.map(|field| String::from_utf8_lossy(field).trim().trim_matches('"').to_owned()).collect();
    fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
    fields
}

/// Where commas do not part the columns, one in a number is its decimal mark.
pub fn number(field: &str) -> Option<f64> {
    field.parse().or_else(|_| field.replacen(',', ".", 1).replacen('\u{2212}', "-", 1).parse()).ok()
}

pub fn count_numbers(fields: &[String]) -> usize {
    fields.iter().filter(|field| number(field).is_some()).count()
}

/// The rows are read twice, which a pipe does not allow.
fn copy_of(pipe: &File) -> Result<File> {
    // Too long for a row in any encoding.
    const PIECE_BYTES: u64 = 4 * LONGEST_ROW;
    let mut copy = tempfile::tempfile()?;
    let mut piece = Vec::new();
    loop {
        piece.clear();
        pipe.take(PIECE_BYTES).read_to_end(&mut piece)?;
        copy.write_all(&piece).context("no temporary copy can be made")?;
        // A piece with no line break will be refused, and what follows it may never end.
        if piece.len() < PIECE_BYTES as usize || !(piece.contains(&b'\n') || piece.contains(&b'\r')) {
            copy.rewind()?;
            return Ok(copy);
        }
    }
}

/// The separator that gives the most rows of `width` numbers or names.
fn find_separator(sample: &[u8], width: usize) -> u8 {
    let score = |row: Vec<String>| {
        let numbers = count_numbers(&row);
        let names = row.iter().filter(|field| Name::of(field).column.is_some()).count();
        let score = 2 * (numbers + names).min(width).pow(2) + usize::from(numbers > 1 && numbers == row.len());
        if row.iter().any(|field| ["|", ";", ","].contains(&field.as_str())) { 0 } else { score }
    };
    let total = |&separator: &u8| -> usize {
        reader(sample, separator).into_byte_records().flatten().map(|record| score(fields(&record, separator))).sum()
    };
    // The last of equals wins.
    [b' ', b'|', b',', b'\t', b';'].into_iter().max_by_key(total).unwrap_or(b',')
}

impl Records {
    /// `width` is the usual number of values in a row.
    pub fn open(path: &Path, width: usize) -> Result<Self> {
        let open = || -> Result<Self> {
            let file = File::open(path)?;
            let file = if file.metadata()?.is_file() { file } else { copy_of(&file)? };
            let mut sample = Vec::new();
            (&file).take(SAMPLE_BYTES).read_to_end(&mut sample)?;
            Ok(Self { path: path.to_owned(), file, separator: find_separator(&sample, width) })
        };
        open().with_context(|| path.display().to_string())
    }

    /// Hands over each line that is not blank.
    pub fn for_each(&self, mut take: impl FnMut(&Line<'_>) -> Result<()>) -> Result<()> {
        (&self.file).rewind()?;
        let mut reader = reader(&self.file, self.separator);
        let mut record = ByteRecord::new();
        loop {
            let byte = reader.position().byte();
            reader.get_mut().set_limit(LONGEST_ROW + READ_AHEAD);
            let found = reader.read_byte_record(&mut record).with_context(|| self.path.display().to_string())?;
            if reader.position().byte() - byte > LONGEST_ROW {
                let cause = anyhow!("the row is longer than {LONGEST_ROW} bytes; is a line break or a quote missing?");
                return Err(cause.context(self.place(byte)));
            }
            if !found {
                return Ok(());
            }
            let fields = fields(&record, self.separator);
            if !fields.is_empty() {
                take(&Line { fields: &fields, byte, is_spaced: self.separator == b' ' })?;
            }
        }
    }

    /// Names the line of the record at a byte. The CSV reader's own count misses blank lines and lone returns.
    /// It moves the file's position, so it ends a reading.
    pub fn place(&self, byte: u64) -> String {
        let _ = (&self.file).rewind();
        let text = BufReader::new(DecodeReaderBytes::new(&self.file)).bytes().map_while(Result::ok);
        let before = text.zip(0..).take_while(|&(next, at)| at < byte || next == b'\r' || next == b'\n');
        let (line, _) = before.fold((1, 0), |(line, last), (next, _)| {
            (line + u64::from(next == b'\r' || (next == b'\n' && last != b'\r')), next)
        });
        format!("{}: line {line}", self.path.display())
    }
}

//! Reads CSV files of numbers as people save them, a row at a time.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use encoding_rs_io::DecodeReaderBytes;

/// Other names under which a header may list a column.
const ALIASES: [(&str, &str); 3] = [("theta", "yaw"), ("heading", "yaw"), ("angle", "yaw")];
/// The separator is judged from this much of the file.
const SAMPLE_BYTES: u64 = 16 << 10;

pub struct Table<const N: usize> {
    path: PathBuf,
    file: File,
    names: [&'static str; N],
    separator: u8,
    /// A unit that the header must not give for the yaw.
    wrong_unit: &'static str,
}

fn reader<R: Read>(source: R, separator: u8) -> csv::Reader<DecodeReaderBytes<R, Vec<u8>>> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .delimiter(separator)
        .from_reader(DecodeReaderBytes::new(source))
}

fn fields(record: &csv::ByteRecord, separator: u8) -> Vec<String> {
    // Runs of spaces line columns up; they do not part empty ones.
    let kept = record.iter().filter(|field| separator != b' ' || !field.is_empty());
    let mut fields: Vec<String> =
        kept.map(|field| String::from_utf8_lossy(field).trim().trim_matches('"').to_owned()).collect();
    fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
    fields
}

/// Where commas do not part the columns, one in a number is its decimal mark.
fn number(field: &str) -> Option<f64> {
    field.parse().or_else(|_| field.replacen(',', ".", 1).replacen('\u{2212}', "-", 1).parse()).ok()
}

/// The column that a header's field names.
fn title(field: &str) -> String {
    // Units may follow: "yaw (deg)".
    let word = field
        .split(|letter: char| !letter.is_alphanumeric())
        .find(|word| !word.is_empty())
        .unwrap_or_default()
        .to_lowercase();
    ALIASES.iter().find(|(alias, _)| *alias == word).map_or(word, |(_, name)| (*name).to_owned())
}

fn count_numbers(fields: &[String]) -> usize {
    fields.iter().filter(|field| number(field).is_some()).count()
}

impl<const N: usize> Table<N> {
    pub fn open(path: &Path, names: [&'static str; N]) -> Result<Self> {
        let open = || -> Result<Self> {
            let mut file = File::open(path)?;
            // The rows are read twice, which a pipe does not allow.
            if !file.metadata()?.is_file() {
                let mut copy = tempfile::tempfile()?;
                std::io::copy(&mut file, &mut copy)?;
                file = copy;
                file.rewind()?;
            }
            let mut sample = Vec::new();
            (&file).take(SAMPLE_BYTES).read_to_end(&mut sample)?;
            let numbers = |&separator: &u8| -> usize {
                let rows = reader(&sample[..], separator)
                    .into_byte_records()
                    .flatten()
                    .map(|record| fields(&record, separator));
                let counts = rows.map(|row| {
                    count_numbers(&row) + row.iter().filter(|field| names.contains(&title(field).as_str())).count()
                });
                counts.map(|count| count.min(N).pow(2)).sum()
            };
            // The last of equals wins.
            let separator = [b' ', b'|', b',', b'\t', b';'].into_iter().max_by_key(numbers).unwrap_or(b',');
            Ok(Self { path: path.to_owned(), file, names, separator, wrong_unit: "rad" })
        };
        open().with_context(|| path.display().to_string())
    }

    /// Says that the yaw is expected in radians.
    pub fn in_radians(self) -> Self {
        Self { wrong_unit: "deg", ..self }
    }

    /// Checks every row with `make`, so that a bad one is reported before any work. Returns their number.
    pub fn check<T>(&self, make: impl Fn([f64; N]) -> Result<T>) -> Result<usize> {
        let mut count = 0;
        self.batches(4096, make, |batch| {
            count += batch.len();
            Ok(())
        })?;
        Ok(count)
    }

    /// Turns each row into an item, and hands them over up to `size` at a time.
    pub fn batches<T>(
        &self,
        size: usize,
        make: impl Fn([f64; N]) -> Result<T>,
        mut take: impl FnMut(&[T]) -> Result<()>,
    ) -> Result<()> {
        (&self.file).rewind()?;
        let (mut reader, mut record) = (reader(&self.file, self.separator), csv::ByteRecord::new());
        let (mut batch, mut layout) = (
            Vec::new(),
            Layout {
                wrong_unit: self.wrong_unit,
                width: N,
                spaced: self.separator == b' ',
                names: self.names,
                named: None,
                started: false,
                unread: None,
            },
        );
        while reader.read_byte_record(&mut record).with_context(|| self.path.display().to_string())? {
            let byte = record.position().map_or(0, csv::Position::byte);
            let item = layout.read(&fields(&record, self.separator), byte).and_then(|row| row.map(&make).transpose());
            batch.extend(item.with_context(|| self.place(byte))?);
            if batch.len() >= size {
                take(&batch)?;
                batch.clear();
            }
        }
        if let (false, None, Some(byte)) = (layout.started, layout.named, layout.unread) {
            return Err(anyhow!("expected rows of {}", self.names.join(",")).context(self.place(byte)));
        }
        if batch.is_empty() { Ok(()) } else { take(&batch) }
    }

    /// Names the line of the record at a byte. The CSV reader's own count misses blank lines and lone returns.
    fn place(&self, byte: u64) -> String {
        let _ = (&self.file).rewind();
        let text = std::io::BufReader::new(DecodeReaderBytes::new(&self.file)).bytes().map_while(Result::ok);
        let before = text.zip(0..).take_while(|&(next, at)| at < byte || next == b'\r' || next == b'\n');
        let (line, _) = before.fold((1, 0), |(line, last), (next, _)| {
            (line + u64::from(next == b'\r' || (next == b'\n' && last != b'\r')), next)
        });
        format!("{}: line {line}", self.path.display())
    }
}

/// What the rows so far have said about the columns.
struct Layout<const N: usize> {
    wrong_unit: &'static str,
    /// The most fields that a row may have.
    width: usize,
    spaced: bool,
    names: [&'static str; N],
    named: Option<[usize; N]>,
    started: bool,
    /// The first row that was taken for a title.
    unread: Option<u64>,
}

impl<const N: usize> Layout<N> {
    /// The row's numbers; `None` for a blank row, a comment, a title or a header.
    fn read(&mut self, fields: &[String], byte: u64) -> Result<Option<[f64; N]>> {
        if fields.is_empty() || self.read_header(fields)? || self.is_comment(fields)? {
            return Ok(None);
        }
        if !self.started
            && self.named.is_none()
            && number(&fields[0]).is_none()
            && count_numbers(fields) < (N - 1).max(1)
        {
            self.unread.get_or_insert(byte);
            return Ok(None);
        }
        self.started = true;
        if self.named.is_some() && fields.len() > self.width {
            bail!("there are {} values, but the header has {} columns", fields.len(), self.width);
        }
        if self.named.is_none() && fields.len() != N {
            bail!(
                "expected {N} values ({}), but found {}; other columns need a header",
                self.names.join(","),
                fields.len()
            );
        }
        let mut row = [0.0; N];
        for (index, name) in self.names.iter().enumerate() {
            let field = fields.get(self.named.map_or(index, |named| named[index])).filter(|field| !field.is_empty());
            let field = field.with_context(|| format!("{name} is missing"))?;
            row[index] = number(field).with_context(|| {
                format!("{name} is {:?}, which is not a number", field.chars().take(40).collect::<String>())
            })?;
        }
        Ok(Some(row))
    }

    fn is_comment(&self, fields: &[String]) -> Result<bool> {
        let Some(rest) = fields[0].strip_prefix('#') else { return Ok(false) };
        if rest == "N/A"
            || (rest.ends_with(['!', '?']) && !rest.contains(|letter: char| letter.is_lowercase() || letter == ' '))
        {
            bail!("#{rest} is a spreadsheet's error, not a number");
        }
        let has_number = |&index: &usize| fields.get(index).is_some_and(|field| number(field).is_some());
        if self.named.is_some_and(|named| named.iter().all(has_number)) {
            bail!("the row begins with #, so it could be data or a comment; remove the # or the row");
        }
        Ok(true)
    }

    fn read_header(&mut self, fields: &[String]) -> Result<bool> {
        if fields.iter().any(|field| number(field).is_some()) {
            return Ok(false);
        }
        // NumPy puts "# " before a header.
        let titles: Vec<String> =
            fields.iter().skip(usize::from(self.spaced && fields[0] == "#")).map(|field| title(field)).collect();
        let found = self.names.map(|name| titles.iter().position(|title| title == name));
        if let Some(field) =
            fields.iter().find(|field| title(field) == "yaw" && field.to_lowercase().contains(self.wrong_unit))
        {
            bail!("the header says {field:?}, but the yaw is read in degrees, or with scan --metric in radians");
        }
        if found.iter().all(Option::is_some) {
            if let Some(name) = self.names.iter().find(|name| titles.iter().filter(|title| title == name).count() > 1) {
                bail!("the header has two columns that could be {name}");
            }
            self.width = titles.len();
            self.named = Some(found.map(Option::unwrap_or_default));
            return Ok(true);
        }
        if fields.len() >= N && found.iter().zip(0..).any(|(found, index)| found.is_some_and(|found| found != index)) {
            bail!("the header has its columns in another order, so it must name all of {}", self.names.join(","));
        }
        Ok(false)
    }
}

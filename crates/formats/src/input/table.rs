//! Streams the rows of a CSV file, and notices when it is cut off.

use std::io::Read;

use csv::{ByteRecord, Reader, ReaderBuilder};

use super::metered::{Allowance, Metered};
use crate::Problem;
use crate::limits::{MAX_COLUMNS, MAX_RECORD_BYTES};

pub const DELIMITERS: [u8; 4] = *b",;\t|";
/// People put a title and notes above the header.
const ROWS_ABOVE_HEADER: usize = 20;
/// Appended to the text, since the reader does not say how a file ends. The first character joins
/// a last line that has no line break, and the second joins it only within an open quotation.
const ENDING: &str = "\u{fffe}\n\u{ffff}";

fn reader<R: Read>(text: R, delimiter: u8) -> Reader<R> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

fn cells(record: &ByteRecord) -> Vec<String> {
    let cell = |bytes| String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n");
    record.iter().take(MAX_COLUMNS).map(cell).collect()
}

/// Those that may be the header.
pub fn first_rows(start: &[u8], delimiter: u8) -> impl Iterator<Item = Vec<String>> {
    let records = reader(start, delimiter).into_byte_records().map_while(Result::ok);
    records.take(ROWS_ABOVE_HEADER + 1).map(|record| cells(&record))
}

pub struct Rows {
    reader: Reader<Metered>,
    allowance: Allowance,
    record: ByteRecord,
    to_pass: usize,
    width: usize,
    /// Some programs leave out a row's last cells when they are empty.
    has_short_rows: bool,
    has_ended: bool,
}

impl Rows {
    /// Starts after `to_pass` rows, of which the last has `width` cells.
    pub fn new(text: Box<dyn Read>, delimiter: u8, to_pass: usize, width: usize) -> Self {
        let (text, allowance) = Metered::new(Box::new(text.chain(ENDING.as_bytes())), 0);
        let (reader, record) = (reader(text, delimiter), ByteRecord::new());
        Self { reader, allowance, record, to_pass, width, has_short_rows: false, has_ended: false }
    }

    /// The latest row's, as a spreadsheet shows it.
    pub fn number(&self) -> u64 {
        self.reader.position().record()
    }

    /// A row that is passed over has no cells.
    pub fn next(&mut self) -> Result<Option<Vec<String>>, Problem> {
        self.allowance.set(MAX_RECORD_BYTES);
        if self.has_ended || !self.reader.read_byte_record(&mut self.record)? {
            return Ok(None);
        }
        let mut cells = cells(&self.record);
        let last = self.record.iter().next_back().unwrap_or_default();
        if last.ends_with(ENDING.as_bytes()) {
            return Err(Problem::OpenQuote(self.number()));
        }
        self.has_ended = last.ends_with("\u{fffe}".as_bytes());
        if let Some(cell) = cells.last_mut().filter(|cell| cell.ends_with('\u{fffe}')) {
            cell.pop();
        }
        if self.to_pass > 0 {
            self.to_pass -= 1;
            return Ok(Some(Vec::new()));
        }
        let is_short = cells.len() < self.width && cells.iter().any(|cell| !cell.trim().is_empty());
        if is_short && self.has_ended && !self.has_short_rows {
            return Err(Problem::CutOff);
        }
        self.has_short_rows |= is_short;
        Ok(Some(cells))
    }
}

impl From<csv::Error> for Problem {
    fn from(error: csv::Error) -> Self {
        match error.into_kind() {
            csv::ErrorKind::Io(error) => error.into(),
            _ => Self::Damaged("it is not a valid table".into()),
        }
    }
}

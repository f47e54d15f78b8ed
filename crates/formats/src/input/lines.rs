//! Splits JSON Lines into records, with memory bounded by the largest.
//!
//! A record is a line. One that has been laid out for reading runs from a line that is only `{` to
//! the next that is only `}`.

use std::io::BufRead;

use crate::Problem;
use crate::limits::MAX_RECORD_BYTES;

pub enum LineStep<'a> {
    /// `is_last` if no line break ends it, as while it is still being written.
    Record {
        json: &'a str,
        is_last: bool,
    },
    TooLarge,
    NothingYet,
    End,
}

pub struct Lines {
    input: Box<dyn BufRead>,
    record: Vec<u8>,
    is_given: bool,
    is_too_large: bool,
}

impl Lines {
    pub fn new(input: Box<dyn BufRead>) -> Self {
        Self { input, record: Vec::new(), is_given: false, is_too_large: false }
    }

    /// Reads at most one buffer.
    pub fn step(&mut self) -> Result<LineStep<'_>, Problem> {
        if std::mem::take(&mut self.is_given) {
            self.record.clear();
        }
        let buffer = self.input.fill_buf()?;
        let (is_last, line_end) = (buffer.is_empty(), memchr::memchr2(b'\n', b'\r', buffer));
        let used = line_end.map_or(buffer.len(), |at| at + 1);
        if self.record.len() + used > MAX_RECORD_BYTES {
            (self.record, self.is_too_large) = (Vec::new(), true);
        }
        self.record.extend_from_slice(&buffer[..used]);
        self.input.consume(used);

        let record = self.record.as_slice();
        let is_laid_out = matches!(record, [b'{', b'\n' | b'\r', ..]);
        let is_closed = matches!(record.trim_ascii_end(), [.., b'\n' | b'\r', b'}']);
        if !is_last && (line_end.is_none() || (is_laid_out && !is_closed)) {
            return Ok(LineStep::NothingYet);
        }
        self.is_given = true;
        // The text has been checked, all but a last character that is half written.
        let json = record.utf8_chunks().next().map_or("", |chunk| chunk.valid()).trim();
        Ok(match json {
            _ if std::mem::take(&mut self.is_too_large) => LineStep::TooLarge,
            "" if is_last => LineStep::End,
            "" => LineStep::NothingYet,
            _ if is_last && is_laid_out && !is_closed => return Err(Problem::CutOff),
            _ => LineStep::Record { json, is_last },
        })
    }
}

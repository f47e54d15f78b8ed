//! Recognises a table by the names of its columns and hands each row to that format's parser.

use std::io::Read;

use super::importers::{self, TableImporter};
use super::record::{Parsed, Record, Step};
use super::survey::Survey;
use super::table_row::{Row, column_name};
use super::written_date::{self, Readings};
use crate::Problem;
use crate::input::table::{DELIMITERS, Rows, first_rows};

/// Where a table's rows start, and whose they are.
pub struct Header {
    importer: &'static TableImporter,
    delimiter: u8,
    /// Counting itself, a title and a `sep=` line.
    rows_before: usize,
    columns: Vec<String>,
}

/// `start` may end anywhere.
pub fn find_header(start: &[u8]) -> Result<Option<Header>, Problem> {
    for delimiter in DELIMITERS {
        for (at, row) in first_rows(start, delimiter).enumerate() {
            let columns = Vec::from_iter(row.iter().map(|heading| column_name(heading)));
            let has = |name: &&str| columns.iter().any(|column| column == name);
            // A password manager's table has a title, an address and a folder too.
            if has(&"password") && has(&"url") {
                return Err(Problem::AccountFile);
            }
            if let Some(importer) = importers::TABLES.iter().find(|it| it.sign.iter().all(has)) {
                return Ok(Some(Header { importer, delimiter, rows_before: at + 1, columns }));
            }
        }
    }
    Ok(None)
}

pub struct TableDocument {
    header: Header,
    rows: Rows,
    /// The first date that could be two, with its row.
    ambiguous: Option<(u64, String)>,
    /// How many dates could not be read, and the first, with its row.
    undated: Option<(u64, u64, String)>,
}

impl TableDocument {
    pub fn new(header: Header, text: Box<dyn Read>, survey: &mut Survey) -> Self {
        survey.format = Some(header.importer.format);
        let rows = Rows::new(text, header.delimiter, header.rows_before, header.columns.len());
        Self { header, rows, ambiguous: None, undated: None }
    }

    pub fn row(&self) -> u64 {
        self.rows.number()
    }

    pub fn step(&mut self, survey: &mut Survey, surveying: bool) -> Result<Step, Problem> {
        let Some(cells) = self.rows.next()? else { return self.conclude(survey, surveying) };
        let Header { importer, columns, .. } = &self.header;
        // Tables that were pasted together repeat it.
        let is_header = cells.iter().zip(columns).all(|(cell, name)| column_name(cell) == *name);
        if is_header || cells.iter().all(|cell| cell.trim().is_empty()) {
            return Ok(Step::NothingYet);
        }
        let mut row = Row { columns, cells: &cells, date: "", time: None };
        row.date = row.cell(importer.date);
        let readings @ Readings { day_first, month_first } = written_date::read(row.date);
        let example = || format!("{:.40}", row.date);
        survey.has_day_first |= day_first.is_some() && month_first.is_none();
        survey.has_month_first |= month_first.is_some() && day_first.is_none();
        if day_first.is_some() && readings.certain().is_none() {
            self.ambiguous.get_or_insert_with(|| (self.rows.number(), example()));
        }
        let is_month_first = survey.has_month_first || !survey.has_day_first;
        row.time = readings.certain().or(if is_month_first { month_first } else { day_first });

        let parsed = match cells.iter().skip(columns.len()).any(|cell| !cell.trim().is_empty()) {
            true => Err("it has more cells than the table has columns".into()),
            false => (importer.read)(&row),
        };
        if row.time.is_none() && !matches!(row.date, "" | "0") && parsed.is_ok() {
            self.undated.get_or_insert_with(|| (0, self.rows.number(), example())).0 += 1;
        }
        let title = Some(row.cell("title").to_owned()).filter(|title| !title.is_empty());
        Ok(Step::Record(parsed.unwrap_or_else(|reason| Parsed::Bad { title, reason })))
    }

    fn conclude(&mut self, survey: &Survey, surveying: bool) -> Result<Step, Problem> {
        let is_settled = survey.has_day_first != survey.has_month_first
            || (self.header.importer.is_month_first && !survey.has_day_first);
        if let Some((row, date)) = self.ambiguous.take().filter(|_| !is_settled) {
            return Err(Problem::AmbiguousDate { row, date });
        }
        let Some((count, row, date)) = self.undated.take().filter(|_| !surveying) else {
            return Ok(Step::End);
        };
        let rows = if count == 1 { "1 row was".into() } else { format!("{count} rows were") };
        Ok(Step::Record(Parsed::Whole(Record::Remark(format!(
            "{rows} imported without a date, because “{date}” in row {row} does not name a day. \
             If a spreadsheet changed it, import the original file."
        )))))
    }
}

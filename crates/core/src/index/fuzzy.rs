//! Edit distance from one word to the terms of a sorted dictionary.
//!
//! Neighbouring terms share their rows of the distance table, only the band within the limit is
//! filled, and a row that is over the limit rules out every term with that prefix. Lengths and
//! edits count UTF-16 code units, as JavaScript does.

use super::reader::Verdict;

pub struct Edits {
    word: Vec<u16>,
    limit: usize,
    /// Whether swapping two neighbours is one edit rather than two.
    swaps: bool,
    /// Row `r` holds the distances from the term's first `r` units to each prefix of the word
    /// within the band, between two cells that are always over the limit.
    rows: Vec<u32>,
    /// For each row after the first, its unit and where that character ends in the term.
    units: Vec<(u16, usize)>,
}

impl Edits {
    pub fn new(word: &str, limit: u32, swaps: bool) -> Self {
        let word: Vec<u16> = word.encode_utf16().collect();
        let limit = limit as usize;
        let mut edits = Self { word, limit, swaps, rows: Vec::new(), units: Vec::new() };
        edits.rows.resize(edits.width(), edits.too_far());
        for length in 0..=limit.min(edits.word.len()) {
            edits.rows[1 + length] = length as u32;
        }
        edits
    }

    /// `term` must have `shared` leading bytes in common with the one judged before.
    #[inline]
    pub fn judge(&mut self, term: &str, shared: usize) -> Verdict {
        while self.units.last().is_some_and(|&(_, end)| end > shared) {
            self.units.pop();
        }
        let known = self.units.last().map_or(0, |&(_, end)| end);
        let Some(rest) = term.get(known..) else { return Verdict::Pass };
        for (at, c) in rest.char_indices() {
            let end = known + at + c.len_utf8();
            let rows_before = self.units.len();
            if !c.encode_utf16(&mut [0; 2]).iter().all(|&unit| self.push_row(unit, end)) {
                self.units.truncate(rows_before);
                return Verdict::DeadPrefix(end);
            }
        }
        let row = self.units.len();
        if row + self.limit < self.word.len() {
            return Verdict::Pass;
        }
        match self.rows[row * self.width() + 1 + self.word.len() - self.first_column(row)] {
            distance if distance < self.too_far() => Verdict::Take { distance },
            _ => Verdict::Pass,
        }
    }

    fn too_far(&self) -> u32 {
        self.limit as u32 + 1
    }

    fn width(&self) -> usize {
        (2 * self.limit).min(self.word.len()) + 3
    }

    fn first_column(&self, row: usize) -> usize {
        row.saturating_sub(self.limit)
    }

    /// Adds the row for one more unit of the term; false if it is all over the limit.
    #[inline]
    fn push_row(&mut self, unit: u16, end: usize) -> bool {
        let (row, width, too_far) = (self.units.len() + 1, self.width(), self.too_far());
        let (first, last) = (self.first_column(row), self.word.len().min(row + self.limit));
        if self.rows.len() < (row + 1) * width {
            self.rows.resize((row + 1) * width, too_far);
        }
        let above = (row - 1) * width + 1;
        let above_shift = first - self.first_column(row - 1);
        let previous_unit = self.units.last().filter(|_| self.swaps).map(|&(unit, _)| unit);
        let (mut left, mut least) = (too_far, too_far);
        for (cell, column) in (first..last + 1).enumerate() {
            let up = above + above_shift + cell;
            let differs = column.checked_sub(1).is_none_or(|at| self.word[at] != unit);
            let mut distance =
                (left.min(self.rows[up]) + 1).min(self.rows[up - 1] + u32::from(differs));
            if let Some(previous) = previous_unit
                && column >= 2
                && self.word[column - 2..column] == [unit, previous]
            {
                let corner = (row - 2) * width + column - 1 - self.first_column(row - 2);
                distance = distance.min(self.rows[corner] + 1);
            }
            self.rows[row * width + 1 + cell] = distance;
            (left, least) = (distance, least.min(distance));
        }
        self.units.push((unit, end));
        least < too_far
    }
}

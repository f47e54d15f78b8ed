//! Edit distance from one word to the terms of a sorted dictionary.
//!
//! Neighbouring terms share their rows of the distance table, and only the band within the limit is
//! filled. Once a prefix has used up every edit, only a few characters can follow it, and the scan
//! skips to those. Lengths and edits count UTF-16 code units, as JavaScript does.

use super::reader::Verdict;
use super::terms::Gap;

const FIRST_ASTRAL: u32 = 0x1_0000;

pub struct Edits {
    word: Vec<u16>,
    limit: usize,
    /// Whether swapping two neighbours is one edit rather than two.
    swaps: bool,
    width: usize,
    /// Row `r` holds the distances from the term's first `r` units to each prefix of the word
    /// within the band, between two cells that are always over the limit.
    cells: Vec<u32>,
    /// Those after the first.
    rows: Vec<Row>,
}

#[derive(Clone, Copy)]
struct Row {
    unit: u16,
    /// Where its character ends in the term.
    end: usize,
    least: u32,
}

impl Edits {
    pub fn new(word: &str, limit: u32, swaps: bool) -> Self {
        let word: Vec<u16> = word.encode_utf16().collect();
        let width = (2 * limit as usize).min(word.len()) + 3;
        let mut cells = vec![limit + 1; width];
        for length in 0..=limit.min(word.len() as u32) {
            cells[1 + length as usize] = length;
        }
        Self { word, limit: limit as usize, swaps, width, cells, rows: Vec::new() }
    }

    /// `term` must have `shared` leading bytes in common with the one judged before.
    #[inline]
    pub fn judge(&mut self, term: &str, shared: usize) -> Verdict {
        while self.rows.last().is_some_and(|row| row.end > shared) {
            self.rows.pop();
        }
        let known = self.rows.last().map_or(0, |row| row.end);
        let Some(rest) = term.get(known..) else { return Verdict::Pass };
        for (at, c) in rest.char_indices() {
            let (prefix, rows_before) = (known + at, self.rows.len());
            let until = self.first_possible(c.into());
            if until > c.into() {
                return Verdict::Skip(Gap { prefix, until });
            }
            let end = prefix + c.len_utf8();
            if !c.encode_utf16(&mut [0; 2]).iter().all(|&unit| self.push_row(unit, end)) {
                self.rows.truncate(rows_before);
                return Verdict::Skip(Gap { prefix, until: u32::from(c) + 1 });
            }
        }
        let row = self.rows.len();
        if row + self.limit < self.word.len() {
            return Verdict::Pass;
        }
        match self.cells[row * self.width + 1 + self.word.len() - self.first_column(row)] {
            distance if distance < self.too_far() => Verdict::Take { distance },
            _ => Verdict::Pass,
        }
    }

    fn too_far(&self) -> u32 {
        self.limit as u32 + 1
    }

    fn first_column(&self, row: usize) -> usize {
        row.saturating_sub(self.limit)
    }

    /// No character from `from` up to this one can come next.
    #[inline]
    fn first_possible(&self, from: u32) -> u32 {
        let row = self.rows.len();
        if self.rows.last().map_or(0, |row| row.least as usize) < self.limit || from >= FIRST_ASTRAL
        {
            return from;
        }
        let band = &self.cells[row * self.width + 1..][..self.width - 2];
        let following = self.word.get(self.first_column(row)..).unwrap_or_default();
        let mut first = u32::MAX;
        for (&distance, &unit) in band.iter().zip(following) {
            let c = char::from_u32(unit.into()).map_or(FIRST_ASTRAL, u32::from);
            if distance < self.too_far() && c >= from {
                first = first.min(c);
            }
        }
        first
    }

    /// Adds the row for one more unit of the term; false if it is all over the limit.
    #[inline]
    fn push_row(&mut self, unit: u16, end: usize) -> bool {
        let (row, width, too_far) = (self.rows.len() + 1, self.width, self.too_far());
        let (first, last) = (self.first_column(row), self.word.len().min(row + self.limit));
        if self.cells.len() < (row + 1) * width {
            self.cells.resize((row + 1) * width, too_far);
        }
        let shift = first - self.first_column(row - 1);
        let previous = self.rows.last().filter(|_| self.swaps).map(|row| row.unit);
        let (earlier, cells) = self.cells.split_at_mut(row * width);
        let above = earlier[(row - 1) * width + shift..].windows(2);
        let (mut left, mut least) = (too_far, too_far);
        for ((column, cell), above) in (first..last + 1).zip(&mut cells[1..]).zip(above) {
            let differs = self.word.get(column.wrapping_sub(1)) != Some(&unit);
            let mut distance = (left.min(above[1]) + 1).min(above[0] + u32::from(differs));
            if let Some(previous) = previous
                && column >= 2
                && self.word[column - 2..column] == [unit, previous]
            {
                let corner = (row - 2) * width + column - 1 - (row - 2).saturating_sub(self.limit);
                distance = distance.min(earlier[corner] + 1);
            }
            (*cell, left, least) = (distance, distance, least.min(distance));
        }
        self.rows.push(Row { unit, end, least });
        least < too_far
    }
}

//! A page prepared for scoring: lines of fields, the labels around them, and who it is meant for.

use retrace_protocol::private_page::PageSigns;

use super::cues::{Cue, Cues, variety};
use super::figures::Figures;
use crate::secrets::holds_account;

/// Enough of a page to recognise it by.
const MAX_LINES: usize = 400;
const MAX_LINE_CHARS: usize = 400;
const MAX_LABELS: usize = 600;
/// With more letters than this, a cell is a sentence and no longer a field.
const FIELD_LETTERS: usize = 70;
/// The same, for a line that ends as a sentence does.
const SENTENCE_LETTERS: usize = 45;
/// With fewer, "my" is part of a label such as "My accounts".
const TELLING_LETTERS: usize = 28;

pub struct Line {
    pub cues: Cues,
    pub figures: Figures,
}

pub struct Page<'a> {
    pub signs: &'a PageSigns,
    /// The main text's labels, values and table rows, and sentences about the reader's own affairs.
    pub fields: Vec<Line>,
    pub title: Cues,
    /// Controls, headings and parts of the title and address that are little more than a known phrase.
    pub labels: Vec<Cues>,
    /// How many of `labels`, from the first, are controls.
    controls: usize,
    /// Lines with a time of day, sentences too.
    timed_lines: usize,
    has_odd_time: bool,
    pub signed_in: bool,
    greeted: bool,
    prose_letters: usize,
    field_letters: usize,
    /// Lines in which somebody speaks of themselves, or asks something.
    tellings: usize,
    is_sample: bool,
}

fn start(text: &str, chars: usize) -> &str {
    text.char_indices().nth(chars).map_or(text, |(end, _)| &text[..end])
}

/// One Chinese, Japanese or Korean character says about as much as two letters.
fn letters(text: &str) -> usize {
    let letters = text.chars().filter(|letter| letter.is_alphabetic());
    letters.map(|letter| if letter >= '\u{2e80}' { 2 } else { 1 }).sum()
}

fn labels<'a>(texts: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = Cues> {
    let read = texts.into_iter().take(MAX_LABELS).map(|text| Cues::of(start(text, MAX_LINE_CHARS)));
    read.filter(|cues| cues.is_label && !cues.found.is_empty())
}

pub fn each(texts: &[String]) -> impl Iterator<Item = &str> {
    texts.iter().take(MAX_LABELS).map(|text| start(text, MAX_LINE_CHARS))
}

impl<'a> Page<'a> {
    pub fn read(signs: &'a PageSigns, url: &str, title: &str, text: &str) -> Self {
        let controls: Vec<Cues> = labels(each(&signs.controls)).collect();
        let signed_in = controls.iter().any(|control| control.has(Cue::SignOut))
            || labels(each(&signs.paths)).any(|path| path.has(Cue::SignOut));
        let address = url.split_once("://").map_or(url, |(_, rest)| rest);
        let address = address.split('?').next().unwrap_or(address);
        let title = start(title, MAX_LINE_CHARS);
        let mut page = Self {
            signs,
            fields: Vec::new(),
            title: Cues::of(title),
            controls: controls.len(),
            labels: controls,
            timed_lines: 0,
            has_odd_time: false,
            signed_in,
            greeted: false,
            prose_letters: 0,
            field_letters: 0,
            tellings: 0,
            is_sample: false,
        };
        page.labels.extend(labels(each(&signs.headings)));
        page.labels.extend(labels(title.split(['|', '-', '–', '—', '·', ':'])));
        page.labels.extend(labels(address.split(['/', '.', '#'])));
        page.greeted =
            each(&signs.headings).any(|heading| Cues::of(heading).starts_with(Cue::Greeting));
        page.is_sample = page.title.has(Cue::Sample);
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()).take(MAX_LINES) {
            page.add(line);
        }
        page
    }

    fn add(&mut self, whole: &str) {
        let line = start(whole, MAX_LINE_CHARS);
        let cues = Cues::of(line);
        let longest_cell = line.split(['|', '\t', '·', ':']).map(letters).max().unwrap_or(0);
        let is_telling = longest_cell >= TELLING_LETTERS
            && (cues.has(Cue::Narrator) || line.ends_with(['?', '？']));
        let is_sentence = longest_cell > SENTENCE_LETTERS
            && line.ends_with(['.', '!', '。'])
            && !cues.has(Cue::Directions);
        let is_prose = is_telling || is_sentence || longest_cell > FIELD_LETTERS;
        self.tellings += usize::from(is_telling);
        self.is_sample |= cues.has(Cue::Sample);
        self.greeted |= cues.starts_with(Cue::Greeting) && !is_telling;
        let is_about_reader = cues.has(Cue::Your) && !is_telling;
        let mut figures =
            Figures::of(if is_prose && !is_about_reader { start(line, 48) } else { line });
        figures.account_digits |= !is_prose && figures.any && holds_account(line);
        self.timed_lines += usize::from(figures.clock);
        self.has_odd_time |= figures.odd_clock;
        let is_own = is_about_reader
            && (figures.account_digits
                || (cues.starts_with(Cue::Your) && (figures.odd_money || figures.date)));
        if is_prose && !is_own {
            self.prose_letters += letters(start(whole, 4 * MAX_LINE_CHARS));
            return;
        }
        self.field_letters += line.chars().count();
        // Menus and sign-out links that are plain elements end up in the text.
        self.signed_in |= cues.is_label && cues.has(Cue::SignOut) && longest_cell < 12;
        self.fields.push(Line { cues, figures });
    }

    /// How many different phrases tell `cue` among the labels, in the text or around it.
    pub fn labelled(&self, cue: Cue) -> i32 {
        let in_text = self.fields.iter().map(|line| &line.cues).filter(|cues| cues.is_label);
        variety(self.labels.iter().chain(in_text), cue)
    }

    pub fn has_control(&self, cue: Cue) -> bool {
        self.labels[..self.controls].iter().any(|control| control.has(cue))
    }

    /// The main text is stamped with times, as messages are.
    pub fn is_timed(&self) -> bool {
        self.timed_lines >= 2 && self.has_odd_time
    }

    pub fn in_fields(&self, cue: Cue) -> i32 {
        variety(self.fields.iter().map(|line| &line.cues), cue)
    }

    /// Counts the fields that pass `test`, which also sees the `reach` fields from there on.
    pub fn count(&self, reach: usize, test: impl Fn(&Line, &[Line]) -> bool) -> i32 {
        let near = |at: usize| &self.fields[at..self.fields.len().min(at + reach)];
        self.fields.iter().enumerate().filter(|&(at, line)| test(line, near(at))).count() as i32
    }

    fn declares(&self, endings: &[&str]) -> bool {
        let mut types = each(&self.signs.declared_types).map(str::to_lowercase);
        types.any(|declared| endings.iter().any(|ending| declared.ends_with(ending)))
    }

    /// Points for being shown to one person, or against.
    pub fn session(&self) -> i32 {
        if self.signed_in {
            3
        } else if self.greeted {
            2
        } else if self.labelled(Cue::SignIn) > 0 {
            -3
        } else {
            0
        }
    }

    /// Points for being written for everybody: an article, a thread, a shop or a manual.
    pub fn publicity(&self) -> i32 {
        let is_published = self.declares(&[
            "article",
            "posting",
            "qapage",
            "faqpage",
            "howto",
            "recipe",
            "medicalwebpage",
            "drug",
            "product",
        ]);
        let discussion = self.labelled(Cue::Discussion);
        let is_manual =
            self.signs.has_code || self.title.has(Cue::Manual) || self.labelled(Cue::Manual) >= 2;
        points(is_published, 4)
            + points(self.in_fields(Cue::Byline) > 0, 3)
            + points(self.title.has(Cue::Forum), 3)
            + points(discussion >= 2, 3)
            + points(discussion >= 4, 3)
            + points(is_manual, 4)
            + points(self.is_sample, 4)
    }

    /// Points for being mostly sentences, and for people telling their own stories in them.
    pub fn wordiness(&self) -> i32 {
        let is_wordy =
            |times| self.prose_letters > 300 && self.prose_letters > self.field_letters * times;
        points(is_wordy(2), 2) + points(is_wordy(6), 2) + (self.tellings.min(3) as i32)
    }
}

pub fn points(holds: bool, worth: i32) -> i32 {
    if holds { worth } else { 0 }
}

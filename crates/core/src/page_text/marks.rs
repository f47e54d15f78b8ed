//! Spells a [`Form`] in U+FDD0 to U+FDEF, which Unicode sets aside for a program's own use.
//!
//! A mark is one of the signs below, then perhaps a number in hexadecimal digits from U+FDE0.
//! Archives hold these, so a sign never changes its meaning.

use retrace_protocol::paragraph::{Form, ListEntry, Owner, Shape};

/// Always a paragraph's first character.
pub(super) const SECONDARY: char = '\u{fdd0}';
const DEPTH: char = '\u{fdd1}';
const BULLET: char = '\u{fdd2}';
const NUMBERED: char = '\u{fdd3}';
const HEADING: char = '\u{fdd4}';
const QUOTE: char = '\u{fdd5}';
const CODE: char = '\u{fdd6}';
const ROW: char = '\u{fdd7}';
const HEADER_ROW: char = '\u{fdd8}';
const CELL: char = '\u{fdd9}';
const CONTINUES: char = '\u{fdda}';
const BYLINE: char = '\u{fddb}';
const POST: char = '\u{fddc}';
const NUMBERED_POST: char = '\u{fddd}';
const MOMENT: char = '\u{fdde}';
const ZERO: u32 = 0xfde0;

/// Deeper lists are laid out flat, which bounds recursion wherever they are shown.
const MAX_DEPTH: u32 = 8;
const MAX_CELLS: usize = 64;

pub fn is_mark(letter: char) -> bool {
    ('\u{fdd0}'..='\u{fdef}').contains(&letter)
}

/// Much quicker than decoding the text: every mark begins with this byte.
pub(super) fn may_have_marks(text: &str) -> bool {
    memchr::memchr(0xef, text.as_bytes()).is_some()
}

pub(super) fn write(form: &Form, to: &mut String) {
    let mut mark = |sign: char, number: u32| {
        let digits = (0..8).rev().map(|place| number >> (4 * place)).filter(|&rest| rest > 0);
        to.push(sign);
        to.extend(digits.filter_map(|rest| char::from_u32(ZERO + rest % 16)));
    };
    if form.secondary {
        mark(SECONDARY, 0);
    }
    match form.owner {
        None => {}
        Some(Owner::Post { id }) => mark(POST, id),
        Some(Owner::NumberedPost { number }) => mark(NUMBERED_POST, number),
        Some(Owner::Moment { second }) => mark(MOMENT, second),
    }
    if form.depth > 0 {
        mark(DEPTH, form.depth.min(MAX_DEPTH));
    }
    if let Some(ListEntry { number }) = form.entry {
        mark(if number.is_some() { NUMBERED } else { BULLET }, number.unwrap_or(0));
    }
    match &form.shape {
        None => {}
        Some(Shape::Heading { level }) => mark(HEADING, *level),
        Some(Shape::Quote) => mark(QUOTE, 0),
        Some(Shape::Byline { parent }) => mark(BYLINE, parent.unwrap_or(0)),
        Some(Shape::Code { .. }) => mark(CODE, 0),
        Some(Shape::Row { header, cells, .. }) => {
            mark(if *header { HEADER_ROW } else { ROW }, 0);
            cells.iter().take(MAX_CELLS).for_each(|&pieces| mark(CELL, pieces));
        }
    }
    if let Some(Shape::Code { continues: true } | Shape::Row { continues: true, .. }) = form.shape {
        mark(CONTINUES, 0);
    }
}

/// Marks that make no sense are passed over.
pub(super) fn read(paragraph: &str) -> Form {
    let mut form = Form::default();
    let mut marks = paragraph.chars().take_while(|&letter| is_mark(letter)).peekable();
    while let Some(sign) = marks.next() {
        let digits = std::iter::from_fn(|| marks.next_if(|&digit| digit as u32 >= ZERO));
        let number = digits.fold(0, |number: u32, digit| (number << 4) | (digit as u32 - ZERO));
        match (sign, &mut form.shape) {
            (SECONDARY, _) => form.secondary = true,
            (POST, _) => form.owner = Some(Owner::Post { id: number }),
            (NUMBERED_POST, _) => form.owner = Some(Owner::NumberedPost { number }),
            (MOMENT, _) => form.owner = Some(Owner::Moment { second: number }),
            (BYLINE, shape) => {
                *shape = Some(Shape::Byline { parent: (number > 0).then_some(number) });
            }
            (DEPTH, _) => form.depth = number.min(MAX_DEPTH),
            (BULLET, _) => form.entry = Some(ListEntry { number: None }),
            (NUMBERED, _) => form.entry = Some(ListEntry { number: Some(number) }),
            (HEADING, shape) => *shape = Some(Shape::Heading { level: number.clamp(1, 6) }),
            (QUOTE, shape) => *shape = Some(Shape::Quote),
            (CODE, shape) => *shape = Some(Shape::Code { continues: false }),
            (ROW | HEADER_ROW, shape) => {
                let header = sign == HEADER_ROW;
                *shape = Some(Shape::Row { continues: false, header, cells: Vec::new() });
            }
            (CELL, Some(Shape::Row { cells, .. })) if cells.len() < MAX_CELLS => cells.push(number),
            (CONTINUES, Some(Shape::Code { continues } | Shape::Row { continues, .. })) => {
                *continues = true;
            }
            _ => {}
        }
    }
    form
}

//! Decides which words of a query are scored, and finds their terms.

use retrace_protocol::Role;

use super::document::{ALL_FIELDS, ASSISTANT, TITLE, USER};
use super::expand::{Expansion, Word};
use super::flags;
use crate::files::FileResult;
use crate::index::{Bits, Reader};
use crate::query::{Clause, Query, Wording};
use crate::text::{Language, TokenKind};

/// In a query this short a stop word may be the point, as in `the who`. Longer ones drop them.
const SHORT_QUERY_WORDS: usize = 3;
const STOP_WORD_WEIGHT: f32 = 0.3;
/// A pasted text is matched as written from here on, and not at all past the second limit.
const MAX_FORGIVEN_WORDS: usize = 32;
const MAX_SCORED_WORDS: usize = 200;

pub struct Plan<'q> {
    pub sought: Vec<Sought>,
    /// Words typed with only punctuation between, as in `example.org`: a phrase, but not binding.
    pub compounds: Vec<&'q Wording>,
    pub language: Language,
    /// For each clause. See [`flags::holders`].
    pub flag_holders: Vec<Option<Bits>>,
    from: Option<Role>,
}

/// A word to score, or several that `OR` makes one.
pub struct Sought {
    pub text: String,
    pub kind: TokenKind,
    pub expansions: Vec<Expansion>,
    pub fields: &'static [usize],
    /// Below 1 for a stop word.
    pub weight: f32,
    /// Its position in the query, counted in tokens.
    pub position: u32,
    pub marked: bool,
}

struct Typed<'q> {
    word: Word,
    wording: &'q Wording,
    position: u32,
    is_alternative: bool,
    is_flag: bool,
}

impl<'q> Plan<'q> {
    pub fn new(reader: &Reader, query: &'q Query) -> FileResult<Self> {
        let mut typed = Vec::new();
        let flag_holders = flags::holders(reader, query, fields_of(query.from))?;
        for (clause, holders) in query.clauses.iter().zip(&flag_holders) {
            if !clause.negated || holders.is_some() {
                read_clause(clause, &mut typed);
            }
        }
        typed.truncate(MAX_SCORED_WORDS);
        let language = Language::of(&typed.iter().map(|it| it.word.folded()).collect::<Vec<_>>());
        let is_stop = |word: &Word| {
            language.is_stop(word.folded()) || word.unfinished && word.term.len() == 1
        };
        let is_compound = |wording: &&Wording| {
            let words = Word::all_in(&wording.text, false);
            let plain = words.iter().all(|word| word.kind == TokenKind::Word);
            let telling = words.iter().any(|word| !is_stop(word));
            let possessive = words.last().is_some_and(|word| word.term == "s");
            !wording.quoted && words.len() > 1 && plain && telling && !possessive
        };
        let compounds = query.sought().filter(is_compound).take(MAX_FORGIVEN_WORDS).collect();
        let mut plan =
            Self { sought: Vec::new(), compounds, language, flag_holders, from: query.from };
        let only_stop_words = typed.iter().all(|it| is_stop(&it.word));
        for it in &typed {
            let weak = is_stop(&it.word) && !only_stop_words;
            let binds = it.wording.quoted || it.wording.in_title;
            if !weak || binds || typed.len() <= SHORT_QUERY_WORDS {
                plan.add(reader, it, weak)?;
            }
        }
        Ok(plan)
    }

    pub fn fields(&self, wording: &Wording) -> &'static [usize] {
        if wording.in_title { &[TITLE] } else { fields_of(self.from) }
    }

    fn add(&mut self, reader: &Reader, typed: &Typed, weak: bool) -> FileResult<()> {
        let Typed { word, wording, position, is_alternative, is_flag } = typed;
        let fields = self.fields(wording);
        if self.sought.iter().any(|sought| sought.text == word.term && sought.fields == fields) {
            return Ok(());
        }
        let as_written = wording.quoted
            || *is_flag
            || weak && !word.unfinished
            || self.sought.len() >= MAX_FORGIVEN_WORDS;
        let mut expansions = match as_written {
            true => word.strict(reader)?,
            false => word.forgiving(reader, self.language)?,
        };
        if as_written && !wording.quoted && !is_flag {
            word.add_run_together(&mut expansions, reader, self.language)?;
        }
        if expansions.is_empty() && !as_written && !is_alternative && word.parts.len() > 1 {
            // An identifier that is nowhere as a whole may be there as words, or in another style.
            for part in &word.parts {
                let word = Word::plain(crate::text::folded_part(part));
                self.add(reader, &Typed { word, ..*typed }, weak)?;
            }
            return Ok(());
        }
        match self.sought.last_mut() {
            Some(first) if *is_alternative && first.position == *position => {
                first.expansions.extend(expansions);
            }
            _ => self.sought.push(Sought {
                text: word.term.clone(),
                kind: word.kind,
                expansions,
                fields,
                weight: if weak { STOP_WORD_WEIGHT } else { 1.0 },
                position: *position,
                marked: !weak || wording.quoted || wording.in_title,
            }),
        }
        Ok(())
    }
}

fn fields_of(side: Option<Role>) -> &'static [usize] {
    match side {
        Some(Role::User) => &[USER],
        Some(Role::Assistant) => &[ASSISTANT],
        None => ALL_FIELDS,
    }
}

fn read_clause<'q>(clause: &'q Clause, typed: &mut Vec<Typed<'q>>) {
    let is_flag = clause.negated;
    let words_of = |wording: &Wording| match is_flag {
        true => flags::with_dash("", &wording.text, ""),
        false => Word::all_in(&wording.text, wording.unfinished),
    };
    let alternatives: Vec<_> = clause.any_of.iter().map(|it| (it, words_of(it))).collect();
    let in_title = clause.any_of[0].in_title;
    let are_synonyms = alternatives
        .iter()
        .all(|(wording, words)| words.len() == 1 && wording.in_title == in_title);
    for (nth, (wording, words)) in alternatives.into_iter().enumerate() {
        let is_alternative = are_synonyms && nth > 0;
        let start = typed.last().map_or(0, |last| last.position + u32::from(!is_alternative));
        for word in words {
            typed.push(Typed {
                position: start + word.offset,
                word,
                wording,
                is_alternative,
                is_flag,
            });
        }
    }
}

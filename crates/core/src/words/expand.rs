//! The terms of the index that a typed word may mean, and how much each is trusted.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::compounds::Compounds;
use crate::files::FileResult;
use crate::index::{Edits, Gap, Reader, Term, Verdict};
use crate::text::{self, Language, Prefixed, SPELLING_MARK, TokenKind, folded_part, spelled_part};

const OTHER_ACCENTS: f32 = 0.92;
const OTHER_FORM: f32 = 0.9;
const IDENTIFIER_PART: f32 = 0.7;
/// Guesses are trusted more when the word itself is nowhere.
const COMPLETION: Trust = Trust { beside_the_word: 0.4, alone: 0.8 };
const CORRECTION: Trust = Trust { beside_the_word: 0.25, alone: 0.7 };
/// As from `gears` to `years`: more often a word that the archive lacks than a slip.
const FAR_CORRECTION: Trust = Trust { beside_the_word: 0.15, alone: 0.4 };
/// As from `bahn` to `strassenbahn`, but also from `pass` to `encompass`.
const DOUBTFUL_PART: Trust = Trust { beside_the_word: 0.15, alone: 0.45 };

const MAX_GUESSES: usize = 32;
/// Bounds the cost of two typed letters that begin many common words.
const MAX_GUESSED_POSTINGS: u32 = 200_000;
/// A word in so few items may be a mistake that an author made too.
const RARE_POSTINGS: u32 = 2;
const MIN_STEM_CHARS: usize = 3;
const MIN_KIN_CHARS: usize = 4;
/// Those of one syllable.
const KOREAN_PARTICLES: &str = "은는이가을를의에도와과로만";

struct Trust {
    beside_the_word: f32,
    alone: f32,
}

/// One token of a query.
#[derive(Debug, Clone, PartialEq)]
pub struct Word {
    pub term: String,
    /// The terms of an identifier's parts.
    pub parts: Vec<String>,
    /// The words that it makes with its neighbours, without the hyphens and apostrophes between.
    pub joined: Vec<String>,
    pub kind: TokenKind,
    /// Its position among the tokens of its text.
    pub offset: u32,
    /// More letters may be coming.
    pub unfinished: bool,
}

#[derive(Debug, Clone)]
pub struct Expansion {
    pub term: Term,
    /// 1 for the word as typed.
    pub weight: f32,
    /// A completion or a correction: maybe another word altogether.
    pub guess: bool,
    /// It stands for neighbouring words of the query too, as `wifi` does for `wi-fi`.
    pub shared: bool,
}

impl Word {
    pub fn all_in(text: &str, unfinished: bool) -> Vec<Self> {
        let tokens =
            text::tokens(text).zip(0..).filter(|(token, _)| token.kind != TokenKind::RunEnd);
        // Each with its end in the text.
        let mut joins = Vec::<(String, usize)>::new();
        let word = |(token, offset): (text::Token, u32)| {
            let unfinished = unfinished && token.range.end == text.len();
            let mut parts = Vec::new();
            text::terms(&text[token.range.clone()], |term, _| parts.push(term.to_owned()));
            joins.retain(|(_, end)| token.range.start < *end);
            let (kind, context) = (token.kind, text::in_context(text, token));
            text::terms_in_context(&text[context.clone()], |term, part| {
                if text::is_joined(term) {
                    joins.push((folded_part(term).to_owned(), context.start + part.end));
                }
            });
            let joined = joins.iter().map(|(word, _)| word.clone()).collect();
            Self { term: parts.remove(0), parts, joined, kind, offset, unfinished }
        };
        tokens.map(word).collect()
    }

    pub fn plain(folded: &str) -> Self {
        let (parts, joined) = Default::default();
        Self {
            term: folded.into(),
            parts,
            joined,
            kind: TokenKind::Word,
            offset: 0,
            unfinished: false,
        }
    }

    pub fn folded(&self) -> &str {
        folded_part(&self.term)
    }

    /// The word itself, with any accents: what a phrase or an exclusion matches.
    pub fn strict(&self, reader: &Reader) -> FileResult<Vec<Expansion>> {
        let mut found = self.spellings(reader)?;
        found.retain(|expansion| !expansion.term.text.ends_with(SPELLING_MARK));
        Ok(found)
    }

    /// Also its other forms and, where there is reason to, completions and corrections.
    pub fn forgiving(&self, reader: &Reader, language: Language) -> FileResult<Vec<Expansion>> {
        let mut found = self.spellings(reader)?;
        if self.kind != TokenKind::Word {
            add_guesses(&mut found, self.other_particles(reader)?, COMPLETION);
            return Ok(found);
        }
        let letters = self.folded().chars().count();
        let is_plain = self.folded().chars().all(char::is_alphabetic);
        if is_plain {
            let forms = self.other_forms(reader, language)?;
            found.extend(forms.into_iter().map(|term| known(term, OTHER_FORM)));
        }
        self.add_run_together(&mut found, reader, language)?;
        self.add_prefixed(&mut found, reader)?;
        let is_rare = postings(&found) <= RARE_POSTINGS;
        if is_plain && !language.is_english() {
            add_guesses(&mut found, self.kin(reader, language)?, COMPLETION);
        }
        if letters >= 2 && self.unfinished || letters >= 3 && found.is_empty() {
            add_guesses(&mut found, reader.commonest(self.folded(), MAX_GUESSES)?, COMPLETION);
        }
        let compounds = match is_plain && !language.is_stop(self.folded()) {
            true => Compounds::with_part(reader, self.folded())?,
            false => Compounds::default(),
        };
        add_guesses(&mut found, compounds.sure, COMPLETION);
        let postings = postings(&found);
        let may_be_mistyped = match letters {
            0..=3 => false,
            4 => postings == 0,
            _ => postings <= RARE_POSTINGS,
        };
        if may_be_mistyped && (is_plain || postings == 0 && letters > 6) {
            let (terms, trust) = self.corrections(reader, postings == 0)?;
            add_guesses(&mut found, terms, trust);
        }
        if is_rare {
            add_guesses(&mut found, compounds.doubtful, DOUBTFUL_PART);
        }
        Ok(found)
    }

    /// `wifi` for either half of `wi-fi`. A text with the hyphen is found by the halves themselves.
    pub fn add_run_together(
        &self,
        found: &mut Vec<Expansion>,
        reader: &Reader,
        language: Language,
    ) -> FileResult<()> {
        for word in self.joined.iter().map(|joined| Self::plain(joined)) {
            let spellings = word.spellings(reader)?.into_iter().map(|it| it.term);
            for term in spellings.chain(word.other_forms(reader, language)?) {
                if !text::is_joined(&term.text) {
                    found.retain(|other| other.term.text != term.text || other.weight == 1.0);
                    add_form(found, Expansion { shared: true, ..known(term, OTHER_FORM) });
                }
            }
        }
        Ok(())
    }

    fn add_prefixed(&self, found: &mut Vec<Expansion>, reader: &Reader) -> FileResult<()> {
        let terms_of = |words: Vec<String>| -> FileResult<Vec<Term>> {
            let spellings = words.iter().map(|word| Self::plain(word).spellings(reader));
            let spellings = spellings.collect::<FileResult<Vec<_>>>()?;
            Ok(spellings.into_iter().flatten().map(|it| it.term).collect())
        };
        let Prefixed { same, likely } = Prefixed::of(self.folded());
        terms_of(same)?.into_iter().for_each(|term| add_form(found, known(term, OTHER_FORM)));
        add_guesses(found, terms_of(likely)?, COMPLETION);
        Ok(())
    }

    fn spellings(&self, reader: &Reader) -> FileResult<Vec<Expansion>> {
        // A lone character of Chinese starts each pair that it is in.
        let any_ending = self.kind == TokenKind::Single;
        let terms = reader.find(self.folded(), |text, _| {
            let same = any_ending || folded_part(text) == self.folded();
            if same { Verdict::TAKE } else { Verdict::Stop }
        })?;
        let weigh = |term: Term| match any_ending || term.text == self.term {
            true => known(term, 1.0),
            false => known(term, OTHER_ACCENTS),
        };
        Ok(terms.into_iter().map(weigh).collect())
    }

    /// Stemmers change only the end of a word, so its forms lie together in the dictionary.
    fn other_forms(&self, reader: &Reader, language: Language) -> FileResult<Vec<Term>> {
        let stem = language.stem(spelled_part(&self.term));
        if stem.chars().count() < MIN_STEM_CHARS {
            return Ok(Vec::new());
        }
        // The stems of `happy`, `hoping` and `ability` end in a letter that those words lack.
        let root = stem.strip_suffix(['i', 'e', 'l']).unwrap_or(&stem);
        let last = stem[root.len()..].chars().next();
        let mut judged = FxHashMap::<String, bool>::default();
        reader.find(root, |text, _| {
            let folded = folded_part(text);
            let ending = folded.get(root.len()..).unwrap_or_default();
            let leaves_stem = |c: char| last.is_some_and(|last| ![last, 'y', 'i'].contains(&c));
            let possible = match ending.starts_with(leaves_stem) {
                true => 0,
                false => language.possible_ending(root, ending),
            };
            if let Some(c) = ending[possible..].chars().next() {
                return Verdict::Skip(Gap {
                    prefix: root.len() + possible,
                    until: u32::from(c) + 1,
                });
            }
            let is_form = judged.get(text).copied().unwrap_or_else(|| {
                // `Ann’s` is found as `Ann` already.
                let is_form = folded != self.folded()
                    && !text::is_possessive(text)
                    && language.stem(spelled_part(text)) == stem;
                *judged.entry(text.to_owned()).or_insert(is_form)
            });
            if is_form { Verdict::TAKE } else { Verdict::Pass }
        })
    }

    /// Words that begin as this one does but for its ending, which a stemmer often fails to unite
    /// in languages that have many endings or compounds.
    fn kin(&self, reader: &Reader, language: Language) -> FileResult<Vec<Term>> {
        let stem = language.stem(spelled_part(&self.term));
        let kept = stem.chars().count().saturating_sub(1).max(MIN_KIN_CHARS);
        let mut ends = self.folded().char_indices().map(|(at, c)| at + c.len_utf8());
        ends.nth(kept - 1)
            .map_or(Ok(Vec::new()), |end| reader.commonest(&self.folded()[..end], MAX_GUESSES))
    }

    /// The nearest terms. People seldom get the first letter wrong, and trusting it spares most of
    /// the dictionary, so the wider searches run only when nothing else was found.
    fn corrections(&self, reader: &Reader, is_unknown: bool) -> FileResult<(Vec<Term>, Trust)> {
        let word = self.folded();
        let initial = &word[..word.ceil_char_boundary(1)];
        let near = |prefix: &str, limit: u32| {
            let mut edits = Edits::new(word, limit, true);
            reader.find(prefix, |term, shared| edits.judge(folded_part(term), shared))
        };
        let mut found = near(initial, 1)?;
        if !is_unknown || !found.is_empty() {
            return Ok((found, CORRECTION));
        }
        found = near("", 1)?;
        if found.is_empty() && word.chars().count() >= 8 {
            found = near(initial, 2)?;
        }
        Ok((found, FAR_CORRECTION))
    }

    /// A Korean noun of one syllable shares no pair with itself under another particle.
    fn other_particles(&self, reader: &Reader) -> FileResult<Vec<Term>> {
        let is_particle = |c: char| KOREAN_PARTICLES.contains(c);
        let Some(noun) = self.term.strip_suffix(is_particle).filter(|_| self.offset == 0) else {
            return Ok(Vec::new());
        };
        let spellings = KOREAN_PARTICLES.chars().map(|particle| format!("{noun}{particle}"));
        spellings.filter_map(|text| reader.exact(&text).transpose()).collect()
    }
}

fn known(term: Term, weight: f32) -> Expansion {
    let is_part = term.text.ends_with(SPELLING_MARK) && !text::is_joined(&term.text);
    let part = if is_part { IDENTIFIER_PART } else { 1.0 };
    Expansion { term, weight: weight * part, guess: false, shared: false }
}

fn postings(found: &[Expansion]) -> u32 {
    found.iter().fold(0, |sum, it| it.term.posting_count().saturating_add(sum))
}

fn add_form(found: &mut Vec<Expansion>, form: Expansion) {
    if found.iter().all(|other| other.term.text != form.term.text) {
        found.push(form);
    }
}

fn add_guesses(found: &mut Vec<Expansion>, mut terms: Vec<Term>, trust: Trust) {
    let has_word = found.iter().any(|expansion| !expansion.guess);
    let weight = if has_word { trust.beside_the_word } else { trust.alone };
    terms.retain(|term| found.iter().all(|expansion| expansion.term.text != term.text));
    terms.sort_by_key(|term| Reverse(term.posting_count()));
    let mut room = MAX_GUESSED_POSTINGS;
    for term in terms.into_iter().take(MAX_GUESSES) {
        let Some(left) = room.checked_sub(term.posting_count().min(MAX_GUESSED_POSTINGS)) else {
            continue;
        };
        room = left;
        found.push(Expansion { guess: true, ..known(term, weight) });
    }
}

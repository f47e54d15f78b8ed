//! The longer words that a typed word is a part of, as `Netzgerät` is of `Labornetzgerät`.
//!
//! No dictionary of any language says where a compound's parts meet. Letters count as a part when
//! they are too many to be chance, or when what stands beside them is a word in the archive too.

use std::cmp::Reverse;

use crate::files::FileResult;
use crate::index::{LEAD_LETTERS, RUN_LETTERS, Reader, Term, Verdict};
use crate::text::{Language, folded_part, is_joined};

const MIN_PART_LETTERS: usize = RUN_LETTERS;
const BEYOND_CHANCE_LETTERS: usize = 7;
const MIN_SUFFIX_LETTERS: usize = 3;
const ENDINGS: [&str; 6] = ["en", "er", "es", "e", "n", "s"];
/// As in `Arbeit-s-zimmer` and `Straße-n-bahn`.
const LINKS: [char; 3] = ['s', 'n', 'e'];
/// These bound the cost of letters that are inside many words, such as `tion`.
const MAX_BLOCKS_READ: usize = 64;
const MAX_BLOCKS_READ_FOR_SHORT: usize = 24;
const MAX_JUDGED: usize = 24;

#[derive(Default)]
pub struct Compounds {
    pub sure: Vec<Term>,
    /// The letters may be there by chance, as `pass` is in `encompass`.
    pub doubtful: Vec<Term>,
}

impl Compounds {
    pub fn with_part(reader: &Reader, word: &str) -> FileResult<Self> {
        let (mut found, letters) = (Self::default(), length(word));
        if letters < MIN_PART_LETTERS {
            return Ok(found);
        }
        let mut stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
        let part = stems.find(|stem| length(stem) + 1 >= BEYOND_CHANCE_LETTERS).unwrap_or(word);
        let is_long = letters >= BEYOND_CHANCE_LETTERS;
        let blocks = if is_long { MAX_BLOCKS_READ } else { MAX_BLOCKS_READ_FOR_SHORT };
        let is_host = |term: &str| {
            let host = folded_part(term);
            !is_joined(term) && sides(host, part).is_some() && (is_long || !is_suffix(host, part))
        };
        let mut hosts = reader.with_inside(part, blocks, is_host)?;
        hosts
            .extend(reader.commonest(word, MAX_JUDGED)?.into_iter().filter(|it| is_host(&it.text)));
        hosts.sort_by(|a, b| a.text.cmp(&b.text));
        hosts.dedup_by(|a, b| a.text == b.text);
        hosts.sort_by_key(|host| Reverse(host.posting_count()));
        for host in hosts.into_iter().take(MAX_JUDGED) {
            let Some((before, after)) = sides(folded_part(&host.text), part) else { continue };
            let is_sure = is_long && !before.is_empty()
                || is_word_or_nothing(reader, before)? && is_word_or_nothing(reader, after)?;
            if is_sure { found.sure.push(host) } else { found.doubtful.push(host) }
        }
        Ok(found)
    }
}

fn length(word: &str) -> usize {
    word.chars().count()
}

/// What stands before and after `part`, less any ending, if that could be the other parts.
fn sides<'a>(host: &'a str, part: &str) -> Option<(&'a str, &'a str)> {
    let (before, after) = host.rsplit_once(part)?;
    let after = if ENDINGS.contains(&after) { "" } else { after };
    let fits = |side: &str, least: usize| side.is_empty() || length(side) >= least;
    let is_longer = !before.is_empty() || !after.is_empty();
    (is_longer && fits(before, LEAD_LETTERS) && fits(after, MIN_PART_LETTERS))
        .then_some((before, after))
}

/// As `ring` is in `anchoring`.
fn is_suffix(host: &str, part: &str) -> bool {
    let part_end = host.rfind(part).map_or(0, |start| start + part.len());
    host.is_ascii() && Language::of(&[]).stem(host).len() + MIN_SUFFIX_LETTERS <= part_end
}

fn is_word_or_nothing(reader: &Reader, side: &str) -> FileResult<bool> {
    let spellings = [Some(side), side.strip_suffix(LINKS), side.strip_prefix(LINKS)];
    for word in spellings.into_iter().flatten().filter(|word| length(word) >= MIN_PART_LETTERS) {
        let judge = |term: &str, _| match folded_part(term) == word {
            true => Verdict::TAKE,
            false => Verdict::Stop,
        };
        if !reader.find(word, judge)?.is_empty() {
            return Ok(true);
        }
    }
    Ok(side.is_empty())
}

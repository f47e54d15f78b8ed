//! The words that say when, where and how something was seen, and what each means.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::calendar::Unit;
use super::units::{Word, words_in};

const TABLES: [&str; 2] =
    [include_str!("vocabulary.txt"), include_str!(concat!(env!("OUT_DIR"), "/locale-times.txt"))];
pub const ENGLISH: &str = "en";
const ANY_NUMBER: &str = "#";
/// Words of other languages are the same if they differ only after so many letters, in an ending.
const ROOT_LETTERS: usize = 4;
const ENDING_LETTERS: usize = 2;

/// What kind of thing was seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Chat,
    Article,
    Video,
    Pdf,
    Note,
}

/// `a few` is from two to five.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Count {
    pub least: u16,
    pub most: u16,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sense {
    /// So many whole days, weeks, months or years of the calendar back: `yesterday`, `this month`.
    Back(Unit, u16),
    /// The count is missing in a phrase that takes any number.
    Ago(Unit, Option<Count>),
    /// From so long ago until now.
    Past(Unit, Option<Count>),
    Month(u16),
    /// From Monday, which is 0.
    Weekday(u16),
    /// By the month that it begins with in the north.
    Season(u16),
    Weekend,
    Number(Count),
    Last,
    This,
    Since,
    /// Comes before a time or a site, and is seldom part of a subject: `from`.
    From,
    /// Comes before a time: `in`.
    When,
    /// Comes before a site: `on`.
    Where,
    /// Stands between a day and its month, or a month and its year.
    Of,
    /// Follows the number of a day.
    Date,
    /// Says nothing, and goes with whatever it stands beside.
    Glue,
    Article,
    Which,
    Me,
    /// Makes `I read` a wish and no memory, as in `how do I read`.
    Would,
    /// Is a memory after `I`.
    Recall,
    /// Is one with no `I` right before it.
    Recalled,
    Ask,
    Talk,
    Say,
    Assistant,
    Seek,
    About,
    Thing,
    Form(Form),
}

/// A word or a set phrase, with all that it may mean in one language.
#[derive(Debug, Clone)]
pub struct Term<'a> {
    /// Never empty.
    pub words: &'a [Word],
    pub senses: Vec<Sense>,
}

impl Term<'_> {
    pub fn is(&self, sense: Sense) -> bool {
        self.senses.contains(&sense)
    }

    pub fn is_any(&self, senses: &[Sense]) -> bool {
        senses.iter().any(|&sense| self.is(sense))
    }

    /// Empty for a phrase.
    pub fn key(&self) -> &str {
        if let [word] = self.words { &word.key } else { "" }
    }
}

struct Phrase {
    language: &'static str,
    keys: Vec<String>,
    sense: Sense,
}

/// By the root of the first word.
static PHRASES: LazyLock<FxHashMap<String, Vec<Phrase>>> = LazyLock::new(|| {
    let (mut phrases, mut language) = (FxHashMap::<_, Vec<_>>::default(), ENGLISH);
    let lines = TABLES.iter().flat_map(|table| table.lines());
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let Some((name, written)) = line.split_once(": ") else {
            language = line.trim_matches(['[', ']']);
            continue;
        };
        let sense = sense_named(name).expect("the tables name only known senses");
        for phrase in written.split(", ") {
            let keys = Vec::from_iter(words_in(phrase, 0..phrase.len()).map(|word| word.key));
            phrases.entry(root(&keys[0]).into()).or_default().push(Phrase {
                language,
                keys,
                sense,
            });
        }
    }
    phrases
});

fn sense_named(name: &str) -> Option<Sense> {
    let count = |text: &str| {
        let (least, most) = text.split_once('-').unwrap_or((text, text));
        Some(Count { least: least.parse().ok()?, most: most.parse().ok()? })
    };
    Some(match Vec::from_iter(name.split(' '))[..] {
        ["back", unit, back] => Sense::Back(Unit::named(unit)?, back.parse().ok()?),
        ["ago", unit, number] => Sense::Ago(Unit::named(unit)?, count(number)),
        ["past", unit, number] => Sense::Past(Unit::named(unit)?, count(number)),
        ["month", number] => Sense::Month(number.parse().ok()?),
        ["weekday", number] => Sense::Weekday(number.parse().ok()?),
        ["season", month] => Sense::Season(month.parse().ok()?),
        ["number", number] => Sense::Number(count(number)?),
        ["form", "chat"] => Sense::Form(Form::Chat),
        ["form", "article"] => Sense::Form(Form::Article),
        ["form", "video"] => Sense::Form(Form::Video),
        ["form", "pdf"] => Sense::Form(Form::Pdf),
        ["form", "note"] => Sense::Form(Form::Note),
        ["weekend"] => Sense::Weekend,
        ["last"] => Sense::Last,
        ["this"] => Sense::This,
        ["since"] => Sense::Since,
        ["from"] => Sense::From,
        ["when"] => Sense::When,
        ["where"] => Sense::Where,
        ["of"] => Sense::Of,
        ["date"] => Sense::Date,
        ["glue"] => Sense::Glue,
        ["article"] => Sense::Article,
        ["which"] => Sense::Which,
        ["me"] => Sense::Me,
        ["would"] => Sense::Would,
        ["recall"] => Sense::Recall,
        ["recalled"] => Sense::Recalled,
        ["ask"] => Sense::Ask,
        ["talk"] => Sense::Talk,
        ["say"] => Sense::Say,
        ["assistant"] => Sense::Assistant,
        ["seek"] => Sense::Seek,
        ["about"] => Sense::About,
        ["thing"] => Sense::Thing,
        _ => return None,
    })
}

fn root(key: &str) -> &str {
    &key[..key.char_indices().nth(ROOT_LETTERS).map_or(key.len(), |(at, _)| at)]
}

fn starting_with(key: &str) -> impl Iterator<Item = &'static Phrase> + use<> {
    PHRASES.get(root(key)).into_iter().flatten()
}

/// English, then each other language in which one of the words may begin something.
pub fn languages(words: &[Word]) -> Vec<&'static str> {
    let keys =
        words.iter().map(|word| if word.number().is_some() { ANY_NUMBER } else { &word.key });
    let mut languages = Vec::from_iter(keys.flat_map(starting_with).map(|it| it.language));
    languages.push(ENGLISH);
    languages.sort_unstable_by_key(|&language| (language != ENGLISH, language));
    languages.dedup();
    languages
}

/// Cuts words into the longest phrases of a language. Any other word is a term with no sense.
pub fn terms<'a>(mut words: &'a [Word], language: &str) -> Vec<Term<'a>> {
    let mut terms = Vec::new();
    while let Some(first) = words.first() {
        let phrases = starting_with(&first.key).chain(starting_with(ANY_NUMBER));
        let phrases = phrases.filter(|phrase| phrase.language == language);
        let mut found = Vec::from_iter(phrases.filter_map(|phrase| phrase.read(words)));
        let length = found.iter().map(|&(length, _)| length).max().unwrap_or(1);
        found.retain(|it| it.0 == length);
        terms.push(Term { words: &words[..length], senses: found.iter().map(|it| it.1).collect() });
        words = &words[length..];
    }
    terms
}

impl Phrase {
    /// How many of the first words are this phrase, and its sense with their number filled in.
    fn read(&self, words: &[Word]) -> Option<(usize, Sense)> {
        let (mut at, mut sense) = (0, self.sense);
        for key in &self.keys {
            if key != ANY_NUMBER {
                words.get(at).filter(|word| self.is_spelled(key, &word.key))?;
                at += 1;
                continue;
            }
            let (length, number) = self.number(&words[at..])?;
            if let Sense::Ago(_, count) | Sense::Past(_, count) = &mut sense {
                *count = Some(number);
            }
            at += length;
        }
        Some((at, sense))
    }

    fn number(&self, words: &[Word]) -> Option<(usize, Count)> {
        let first = words.first()?;
        let named = starting_with(&first.key).filter_map(|phrase| match phrase.sense {
            Sense::Number(count) if phrase.language == self.language => {
                Some((phrase.read(words)?.0, count))
            }
            _ => None,
        });
        let digits = first.number().map(|number| (1, Count { least: number, most: number }));
        digits.or(named.max_by_key(|&(length, _)| length))
    }

    /// Locale data gives one case of `letzte Woche`, and of `март`. Single words in Latin letters
    /// must be exact, or `montage` would be a Monday.
    fn is_spelled(&self, key: &str, typed: &str) -> bool {
        let is_named_day = matches!(self.sense, Sense::Month(_) | Sense::Weekday(_));
        let inflects =
            self.language != ENGLISH && (self.keys.len() > 1 || is_named_day && !key.is_ascii());
        let same = key.chars().zip(typed.chars()).take_while(|(a, b)| a == b).count();
        let is_ending = |word: &str| word.chars().count() - same <= ENDING_LETTERS;
        key == typed || inflects && same >= ROOT_LETTERS && is_ending(key) && is_ending(typed)
    }
}

//! Finds the phrases of `vocabulary.txt` in a piece of text.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

macro_rules! cues {
    ($($name:ident)*) => {
        /// What a phrase tells. Each is a section of the vocabulary, which explains it.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Cue { $($name),* }
        const CUES: &[(Cue, &str)] = &[$((Cue::$name, stringify!($name))),*];
    };
}

cues! {
    SignOut SignIn Greeting Your Narrator
    Forum Discussion Shop Manual Sample Byline
    Balance AccountKind AccountNumber Movement BankMenu Offer CompanyReport
    OwnRecord PatientField RecordField Analyte Outcome Directions Clinician HealthMenu Reference
    Inbox MailFolder MailHeader Composer ChatMenu ChatSoftware Assistant
}

pub struct Phrase {
    pub text: String,
    /// Written with a final `*`: more letters may follow.
    is_stem: bool,
    cues: u64,
}

impl Phrase {
    pub fn tells(&self, cue: Cue) -> bool {
        self.cues & (1 << cue as u64) != 0
    }
}

/// By their first two characters, longest first.
type Phrases = FxHashMap<[Option<char>; 2], Vec<Phrase>>;

static PHRASES: LazyLock<Phrases> = LazyLock::new(|| {
    let (mut phrases, mut cues) = (Phrases::default(), 0);
    for line in include_str!("vocabulary.txt").lines().filter(|line| !line.starts_with('#')) {
        if let Some(name) = line.strip_prefix('[') {
            let named = CUES.iter().find(|(_, known)| name.strip_suffix(']') == Some(known));
            cues = 1 << named.expect("each section of the vocabulary is a cue").0 as u64;
            continue;
        }
        for written in line.split(',').filter(|written| !written.trim().is_empty()) {
            let (text, is_stem) = (plain(written), written.ends_with('*'));
            let alike = phrases.entry(opening(&text)).or_default();
            match alike.iter_mut().find(|known| known.text == text) {
                Some(known) => {
                    (known.cues, known.is_stem) = (known.cues | cues, known.is_stem | is_stem)
                }
                None => alike.push(Phrase { text, is_stem, cues }),
            }
        }
    }
    for alike in phrases.values_mut() {
        alike.sort_by_key(|phrase| std::cmp::Reverse(phrase.text.len()));
    }
    phrases
});

fn opening(text: &str) -> [Option<char>; 2] {
    let mut chars = text.chars();
    [chars.next(), chars.next().filter(|&second| second != ' ')]
}

/// Thai, Korean, Chinese and Japanese words may touch their neighbours.
fn touches(letter: char) -> bool {
    letter >= '\u{e00}'
}

/// Lower-case words without accents or digits, one space apart.
fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.nfkd().filter(|&letter| !is_combining_mark(letter)) {
        if letter.is_alphabetic() {
            plain.extend(letter.to_lowercase().map(|small| if small == 'ı' { 'i' } else { small }));
        } else if !plain.is_empty() && !plain.ends_with(' ') {
            plain.push(' ');
        }
    }
    plain.truncate(plain.trim_end().len());
    plain
}

/// The phrases in one label or line. The longest wins, so a "minimum balance" is no "balance".
#[derive(Default)]
pub struct Cues {
    pub found: Vec<&'static Phrase>,
    /// The phrase that the text starts with.
    first: Option<&'static Phrase>,
    /// The phrases are most of the text, as on a button, and not a mention in a headline.
    pub is_label: bool,
}

impl Cues {
    pub fn of(text: &str) -> Self {
        let text = plain(text);
        let (mut cues, mut covered, mut next, mut before) = (Self::default(), 0, 0, ' ');
        for (at, letter) in text.char_indices() {
            let starts_word = before == ' ' || touches(before) || touches(letter);
            before = letter;
            if at < next || !starts_word {
                continue;
            }
            let fits = |phrase: &&Phrase| {
                text[at..].strip_prefix(&phrase.text).is_some_and(|after| {
                    phrase.is_stem
                        || phrase.text.ends_with(touches)
                        || after.chars().next().is_none_or(|next| next == ' ' || touches(next))
                })
            };
            let alike = PHRASES.get(&opening(&text[at..]));
            if let Some(phrase) = alike.and_then(|alike| alike.iter().find(fits)) {
                cues.first = cues.first.or((at == 0).then_some(phrase));
                cues.found.push(phrase);
                covered += phrase.text.len();
                next = at + phrase.text.len();
            }
        }
        cues.is_label = covered * 5 >= text.len() * 2;
        cues
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.found.iter().any(|phrase| phrase.tells(cue))
    }

    pub fn starts_with(&self, cue: Cue) -> bool {
        self.first.is_some_and(|phrase| phrase.tells(cue))
    }
}

/// How many different phrases tell `cue`.
pub fn variety<'a>(texts: impl IntoIterator<Item = &'a Cues>, cue: Cue) -> i32 {
    let phrases = texts.into_iter().flat_map(|cues| &cues.found).filter(|phrase| phrase.tells(cue));
    phrases.map(|phrase| &phrase.text).collect::<rustc_hash::FxHashSet<_>>().len() as i32
}

//! The language of a query, which decides its stop words and how its words are stemmed.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::terms::fold;

const MAX_ENDING_CHARS: usize = 12;
/// Every ending that the English stemmer takes off is a chain of these.
const ENGLISH_ENDING_PARTS: [&str; 27] = [
    "ab", "al", "anc", "ant", "at", "e", "ed", "enc", "ent", "er", "ful", "i", "ib", "ic", "ing",
    "ion", "ism", "it", "iv", "iz", "l", "ment", "ness", "or", "ous", "s", "y",
];

#[derive(Clone, Copy)]
pub struct Language {
    stemmer: Algorithm,
    /// Without accents, and separated by spaces.
    stop_words: &'static str,
}

const ENGLISH: Language = Language {
    stemmer: Algorithm::English,
    stop_words: "a about after again all also am an and any are as at be because been before being \
        between both but by can could d did didn do does doesn doing don during each for from had \
        has have having he her here hers him his how i if in into is isn it its just ll m me more \
        most my no nor not of on once only or other our over own re s same she should so some such \
        t than that the their them then there these they this those through to too under until us \
        ve very was wasn we were what when where which while who whom whose why will with would \
        you your",
};

const OTHERS: [Language; 5] = [
    Language {
        stemmer: Algorithm::German,
        stop_words: "als am an auf aus bei das dem den der des die ein eine einem einen einer es \
            fur hat ich im in ist mit nach nicht oder sich sind uber und vom von wann war warum \
            was welche welchem welchen welcher welches wer werden wie wird wo wurde wurden zu zum \
            zur",
    },
    Language {
        stemmer: Algorithm::Spanish,
        stop_words: "a al como con cual cuales cuando cuantas cuantos de del donde el en era es \
            fue la las lo los no o para por que quien se son su sus un una y",
    },
    Language {
        stemmer: Algorithm::French,
        stop_words: "a au aux avec ce comment d dans de des du en est et il je l la le les ne ou \
            par pas pour pourquoi qu quand que quel quelle qui se sont sur un une",
    },
    Language {
        stemmer: Algorithm::Portuguese,
        stop_words: "a ao as com como da das de do dos e em foi na nao no o onde os para por qual \
            quando que quem se um uma",
    },
    Language {
        stemmer: Algorithm::Italian,
        stop_words: "a al che chi come con cosa da dei del della di dove e gli i il in l la le nel \
            non per quale quando si sono un una",
    },
];

const RUSSIAN: Language = Language {
    stemmer: Algorithm::Russian,
    stop_words: "а бы был была были было быть в во все где для до его ее если же за и из или их \
            к как какая какие каким каких каков какова какого какое какои каком какую кем когда \
            кого кому которая которые которыи кто ли на не но о об он она они от по после почему \
            при с сколько со так то у чего чем чему что чтобы это этого этои этом этот",
};

/// Each stop word, with the stemmers of the languages that have it.
static STOP_WORDS: LazyLock<FxHashMap<&str, SmallVec<[Algorithm; 8]>>> = LazyLock::new(|| {
    let mut languages = FxHashMap::<_, SmallVec<_>>::default();
    for Language { stemmer, stop_words } in OTHERS.into_iter().chain([ENGLISH, RUSSIAN]) {
        stop_words.split(' ').for_each(|word| languages.entry(word).or_default().push(stemmer));
    }
    languages
});

impl Language {
    /// English, unless a word is Cyrillic, or at least two of the folded words are stop words of a
    /// language that fits better. One is not enough: `die` and `con` are English too.
    pub fn of(words: &[&str]) -> Self {
        if words.iter().any(|word| word.starts_with(is_cyrillic)) {
            return RUSSIAN;
        }
        let votes = |language: &Self| words.iter().filter(|word| language.is_stop(word)).count();
        let best = OTHERS.into_iter().rev().max_by_key(votes);
        best.filter(|best| votes(best) > votes(&ENGLISH).max(1)).unwrap_or(ENGLISH)
    }

    pub fn is_english(&self) -> bool {
        self.stemmer == Algorithm::English
    }

    pub fn is_stop(&self, folded: &str) -> bool {
        STOP_WORDS.get(folded).is_some_and(|languages| languages.contains(&self.stemmer))
    }

    /// How many leading bytes of `ending` could follow `root` in a word with that root.
    pub fn possible_ending(&self, root: &str, ending: &str) -> usize {
        if self.is_english() && root.is_ascii() {
            // As in `running`.
            let doubled =
                usize::from(ending.bytes().next().is_some_and(|it| root.ends_with(it as char)));
            return chain_length(ending.as_bytes(), doubled);
        }
        let letters = ending.chars().take_while(|c| c.is_alphabetic()).take(MAX_ENDING_CHARS);
        letters.map(char::len_utf8).sum()
    }

    /// The folded stem of a word in lower case. A script that implies a language overrules `self`.
    pub fn stem(&self, word: &str) -> String {
        let algorithm = match word.chars().next() {
            Some('\u{370}'..='\u{3ff}') => Algorithm::Greek,
            Some(c) if is_cyrillic(c) => Algorithm::Russian,
            _ if self.stemmer == Algorithm::Russian => Algorithm::English,
            _ => self.stemmer,
        };
        fold(&Stemmer::create(algorithm).stem(word))
    }
}

fn is_cyrillic(c: char) -> bool {
    matches!(c, '\u{400}'..='\u{4ff}')
}

/// How far `ending` can be read as a chain of English parts, which starts at 0 or at `also_from`.
/// The last part may be cut short.
fn chain_length(ending: &[u8], also_from: usize) -> usize {
    let (mut starts, mut longest) = (1u32 | 1 << also_from, also_from);
    for start in 0..ending.len().min(2 * MAX_ENDING_CHARS) {
        if starts >> start & 1 == 0 {
            continue;
        }
        for part in ENGLISH_ENDING_PARTS {
            let same = part.bytes().zip(&ending[start..]).take_while(|(a, b)| a == *b).count();
            longest = longest.max(start + same);
            starts |= u32::from(same == part.len()) << (start + same);
        }
    }
    longest
}

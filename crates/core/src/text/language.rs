//! The language of a query, which decides its stop words and how its words are stemmed.

use rust_stemmers::{Algorithm, Stemmer};

use super::terms::fold;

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

const OTHERS: [Language; 6] = [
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
    Language {
        stemmer: Algorithm::Russian,
        stop_words: "а был была были было в во где для за и из или к как какая какие какое какои \
            когда кто на не о от по почему с сколько у что это",
    },
];

impl Language {
    /// English, unless at least two of the folded words are stop words of a language that fits
    /// better. One is not enough: `die` and `con` are English too.
    pub fn of(words: &[&str]) -> Self {
        let votes = |language: &Self| words.iter().filter(|word| language.is_stop(word)).count();
        let best = OTHERS.into_iter().rev().max_by_key(votes);
        best.filter(|best| votes(best) > votes(&ENGLISH).max(1)).unwrap_or(ENGLISH)
    }

    pub fn is_english(&self) -> bool {
        self.stemmer == Algorithm::English
    }

    pub fn is_stop(&self, folded: &str) -> bool {
        self.stop_words.split(' ').any(|word| word == folded)
    }

    /// The folded stem of a word in lower case. A script that implies a language overrules `self`.
    pub fn stem(&self, word: &str) -> String {
        let algorithm = match word.chars().next() {
            Some('\u{370}'..='\u{3ff}') => Algorithm::Greek,
            Some('\u{400}'..='\u{4ff}') => Algorithm::Russian,
            _ if self.stemmer == Algorithm::Russian => Algorithm::English,
            _ => self.stemmer,
        };
        fold(&Stemmer::create(algorithm).stem(word))
    }
}

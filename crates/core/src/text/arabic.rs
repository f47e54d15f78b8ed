//! The Arabic script: letters that keyboards write differently, and what is glued before a word.

/// The article, alone and after "and", "with", "like", "so" and "for".
const ARTICLES: [&str; 8] = ["ال", "وال", "بال", "كال", "فال", "لل", "وبال", "ولل"];
/// "And", "with" and "for". Many words merely begin with these letters.
const PARTICLES: [&str; 3] = ["و", "ب", "ل"];
const MIN_BARE_LETTERS: usize = 2;

/// The Arabic letter for its Persian and Urdu forms, and the ASCII digit for theirs.
pub(super) fn usual_form(c: char) -> char {
    let digit = |zero: char| char::from(b'0' + (u32::from(c) - u32::from(zero)) as u8);
    match c {
        'ک' | 'ڪ' => 'ك',
        'ی' | 'ى' | 'ے' => 'ي',
        'ة' | 'ە' | 'ہ' | 'ۃ' | 'ھ' => 'ه',
        'ٱ' => 'ا',
        '٠'..='٩' => digit('٠'),
        '۰'..='۹' => digit('۰'),
        _ => c,
    }
}

/// A folded word with other beginnings. Both lists are empty for another script.
#[derive(Default)]
pub struct Prefixed {
    /// With and without the article.
    pub same: Vec<String>,
    /// With and without a particle, which may give another word.
    pub likely: Vec<String>,
}

impl Prefixed {
    pub fn of(word: &str) -> Self {
        if !word.starts_with(|c| matches!(c, '\u{621}'..='\u{6d3}')) {
            return Self::default();
        }
        let without = |prefixes: &[&str], least: usize| {
            let mut rests = prefixes.iter().filter_map(|prefix| word.strip_prefix(prefix));
            rests.find(|rest| rest.chars().count() >= least)
        };
        let forms = |prefixes: &[&str], bare: &str| {
            let forms = prefixes.iter().chain(&[""]).map(|prefix| format!("{prefix}{bare}"));
            Vec::from_iter(forms.filter(|form| form != word))
        };
        let bare = without(&ARTICLES, MIN_BARE_LETTERS).unwrap_or(word);
        let (mut same, mut likely) = (Vec::new(), Vec::new());
        if bare.chars().count() >= MIN_BARE_LETTERS {
            same = forms(&ARTICLES, bare);
            likely = forms(&PARTICLES, bare);
        }
        if bare != word {
            // Its first letters may be its own, as in the word for Germany.
            same.extend(forms(&ARTICLES, word));
        } else if let Some(rest) = without(&PARTICLES, MIN_BARE_LETTERS + 1) {
            likely.extend(forms(&ARTICLES[..1], rest));
        }
        Self { same, likely }
    }
}

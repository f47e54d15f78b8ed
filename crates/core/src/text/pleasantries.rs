//! Tells the sentences with which an assistant opens and closes a reply from what it has to say.

use super::{fold, words};
use crate::passages::sentence_starts;

/// Wherever they stand in a sentence. English, German, French, Spanish, Portuguese and Russian.
const PHRASES: &str = "hope this|hope that|hope it helps|let me know|feel free|happy to help|\
    glad to help|glad i could|be happy to|love to help|can help with|good luck|you re welcome|\
    don t hesitate|anything else|further questions|other questions|would you like|want me to|\
    great question|good question|excellent question|great choice|thanks for|thank you|sorry to hear|\
    i apologize|i apologise|as an ai|\
    ich hoffe|viel erfolg|gute frage|lass es mich wissen|j espere|n hesitez pas|n hesite pas|\
    bonne question|bonne chance|espero que|buena pregunta|no dudes en|buena suerte|boa sorte|\
    otima pergunta|надеюсь|хорошии вопрос|отличныи вопрос";
/// As a whole sentence.
const ASSENTS: &str = "sure|sure thing|certainly|of course|absolutely|okay|ok|no problem|great|\
    perfect|got it|understood|thanks|enjoy|hello|hi|gerne|naturlich|klar|bien sur|claro|por supuesto|\
    конечно|当然|当然可以|好的|もちろんです";
/// An exclamation of no more words than this says how the speaker feels.
const CHEER_WORDS: usize = 6;
/// A longer sentence says something besides its set phrase.
const MAX_WORDS: usize = 24;

pub fn is_pleasantry(sentence: &str) -> bool {
    let folded = fold(&sentence.to_lowercase().replace(['\'', '’'], " "));
    let (words, sentence) = (Vec::from_iter(words(&folded)), sentence.trim());
    let spaced = format!(" {} ", words.join(" "));
    let is_in = |list: &str, test: &dyn Fn(&str) -> bool| list.split('|').any(|it| test(&fold(it)));
    let has_figure = sentence.contains(|c: char| c.is_numeric());
    let is_cheer =
        sentence.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '!').ends_with('!')
            && words.len() <= CHEER_WORDS;
    is_in(ASSENTS, &|it| it == folded.trim_matches(|c: char| !c.is_alphanumeric()))
        || (!has_figure && is_cheer)
        || (!has_figure
            && words.len() <= MAX_WORDS
            && is_in(PHRASES, &|it| spaced.contains(&format!(" {it} "))))
}

/// `text` from its first sentence that says something. Empty if none does.
pub fn after_pleasantries(text: &str) -> &str {
    let mut start = 0;
    for next in sentence_starts(text).chain([text.len()]) {
        if !is_pleasantry(&text[start..next]) {
            break;
        }
        start = next;
    }
    &text[start..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_greeting_is_passed_over_and_a_statement_is_not() {
        for (text, rest) in [
            ("Sure! Moving house! How exciting! 🎉\nBook a van.", "🎉\nBook a van."),
            ("Of course. That’s a great question. Oil it.", "Oil it."),
            ("Gute Frage. Nimm Öl.", "Nimm Öl."),
            ("I hope this helps!", ""),
            ("It takes 40 minutes! Enjoy.", "It takes 40 minutes! Enjoy."),
            ("Sure footing matters.", "Sure footing matters."),
        ] {
            assert_eq!(after_pleasantries(text), rest);
        }
    }
}

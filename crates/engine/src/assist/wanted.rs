//! What kind of answer a question wants: a figure, or something that the person said themselves.

use retrace_core::text::{fold, is_pleasantry, words};
use retrace_protocol::Role;

/// English, German, French, Spanish, Italian, Portuguese and Russian, folded.
const ASKS_FIGURE: &str = "how many|how much|how far|how long|how old|how fast|how often|how big|\
    how tall|how high|how deep|how heavy|how hot|how large|how wide|what year|what time|\
    what date|what temperature|what percentage|what price|what size|wie viel|wie viele|wie weit|\
    wie lange|wie alt|wie oft|combien|cuanto|cuanta|cuantos|cuantas|quanto|\
    quanti|quante|quantos|сколько";
/// Only as the first word.
const ASKS_WHEN: &str = "when|wann|quand|cuando|quando|когда";
const ASKS_FIGURE_UNSPACED: [&str; 5] = ["多少", "多久", "多远", "いくつ", "いつ"];
const NUMBER_WORDS: &str = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|\
    twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred|hundreds|thousand|thousands|\
    million|billion|dozen|half|once|twice|daily|weekly|monthly";
const ASKS_OWN: &str = "did i|have i|had i|was i|am i|did we|have we|i decided|i chose|i picked|\
    is my|was my|are my|were my|s my|do i|does my|did my|i got|i had|i bought|i paid|gave me|\
    habe ich|hatte ich|\
    ist mein|ist meine|ai je|j ai|est mon|est ma|es mi|decidi|elegi|dije|я решил|я решила|я выбрал|\
    я выбрала";
/// With these, "did I" only frames a question about what others said.
const RECEIVING: &str = "read|learn|learned|learnt|find out|found out|see|hear|get|told|advised|\
    recommended|gelesen|lu";
/// With these, it asks for advice, which is in the reply.
const SEEKING_ADVICE: &str = "how do i|why is my|why are my|why does my|why do i|do i need|\
    do i have to|do i do|should i|can i";
const FIRST_PERSON: &str = "i|my|we|our|ich|mein|meine|je|j|mon|ma|yo|mi|я";
const ASKS_CHOICE: &str = "decide|decided|choose|chose|pick|picked|settle|buy|bought|order|book|\
    go with|go for|end up|entschieden|gekauft|choisi|decidi|elegi";
/// A choice that is made, and not one that is asked about.
const SETTLED: &str = "decided|chose|chosen|picked|settled|bought|ordered|booked|ll go|s go with|\
    going with|went with|going for|went for|ll take|ll get|ll buy|ll order|ended up|entschieden|\
    nehme|gekauft|choisi|decidi|elegi";

/// A text's words, folded, with a space around each.
pub struct Wording(String);

impl Wording {
    pub fn of(text: &str) -> Self {
        let folded = fold(&text.to_lowercase().replace(['\'', '’', '-'], " "));
        Self(format!(" {} ", Vec::from_iter(words(&folded)).join(" ")))
    }

    /// `phrases` are parted by `|`.
    pub fn has(&self, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| self.0.contains(&format!(" {phrase} ")))
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Wanted {
    figure: bool,
    /// The answer is likelier in the person's own turns than in the replies.
    pub own_words: bool,
    /// It asks what the person chose.
    pub choice: bool,
}

impl Wanted {
    /// `speaker` is whose words the question asks for, if it says.
    pub fn by(question: &str, speaker: Option<Role>) -> Self {
        let wording = Wording::of(question);
        let own_words = match speaker {
            Some(role) => role == Role::User,
            None => {
                wording.has(ASKS_OWN) && !wording.has(RECEIVING) && !wording.has(SEEKING_ADVICE)
            }
        };
        let is_unspaced_figure = ASKS_FIGURE_UNSPACED.iter().any(|it| question.contains(it));
        let asks_when = Wording::of(words(question).next().unwrap_or("")).has(ASKS_WHEN);
        let figure = wording.has(ASKS_FIGURE) || asks_when || is_unspaced_figure;
        Self { figure, own_words, choice: own_words && wording.has(ASKS_CHOICE) }
    }

    /// How many of the signs of such an answer a sentence has. `is_own` is for the person's statements.
    pub fn signs_in(self, sentence: &str, is_own: bool, in_first_turn: bool) -> u8 {
        let wording = Wording::of(sentence);
        let has_figure = sentence.contains(char::is_numeric) || wording.has(NUMBER_WORDS);
        let (is_own, may_settle) = (self.own_words && is_own, self.choice && is_own);
        u8::from(self.figure && has_figure)
            + u8::from(is_own && wording.has(FIRST_PERSON))
            + 4 * u8::from(may_settle && wording.has(SETTLED))
            // A chat opens with the need, and the choice comes later.
            + 3 * u8::from(may_settle && !in_first_turn && !is_pleasantry(sentence))
    }
}

//! Chooses the sentences that answer a question when no model does.
//!
//! Each sentence near a match is weighed by the question's words and the kind of answer that it
//! wants. The second pass then reads the likeliest, if it knows the language and answers in time.

use std::ops::Range;

use retrace_core::ranking::excerpt::weight;
use retrace_core::words::Marker;
use retrace_protocol::Role;

use super::question::telling_words;
use super::sentences::{Said, Sentence, Shape, quote_of};
use super::wanted::{Wanted, Wording};
use crate::search::{Exchange, Found, Stretch};

const MAX_QUOTES: usize = 3;
/// The answer often follows the sentence that matches, so a quote runs on up to this length.
const QUOTE_BYTES: usize = 320;
/// A reply this short is quoted whole, and a list up to this length.
const WHOLE_BYTES: usize = 700;
/// How many passages are read after a match, of a reply, and of the person's later turns.
const PASSAGES_ON: usize = 3;
const REPLY_PASSAGES: usize = 6;
const OWN_PASSAGES: usize = 12;
/// How many sentences of each source the second pass reads.
const READ_CLOSELY: [usize; 3] = [32, 8, 8];
/// Scores are on the scale of the second pass's logits.
const ALL_WORDS: f32 = 4.0;
const A_SIGN: f32 = 2.5;
const IN_MATCH: f32 = 0.5;
const ONLY_ECHOES: f32 = -4.0;
/// What the words still count for once the second pass has read a sentence.
const WORDS_BESIDE_LOGIT: f32 = 0.25;
/// A further quote scores within this of the best.
const MARGIN: f32 = 1.25;
const SOURCE_MARGIN: f32 = 2.5;
/// A sentence that opens so needs the one before it.
const POINTS_BACK: &str =
    "it|its|he|his|she|her|they|their|this|that|these|those|er|sie|es|il|elle";

pub struct Quote {
    pub text: String,
    pub passage: usize,
}

struct Candidate {
    source: usize,
    said: usize,
    at: usize,
    words: f32,
    signs: f32,
    logit: Option<f32>,
}

impl Candidate {
    fn score(&self) -> f32 {
        self.signs + self.logit.map_or(self.words, |logit| logit + WORDS_BESIDE_LOGIT * self.words)
    }
}

pub struct Quoting<'a> {
    sources: &'a [Found],
    wanted: Wanted,
    said: Vec<Vec<Said>>,
    /// By source, and then best first.
    candidates: Vec<Candidate>,
}

/// The passages that may hold the answer. What the person asked matches best, but the answer is
/// in the reply, unless the question is about what they said.
fn worth_reading(Found { body, passages, .. }: &Found, wanted: Wanted) -> Vec<usize> {
    let mut all = Vec::new();
    for &at in if passages.is_empty() { &[0][..] } else { passages } {
        let near = at.saturating_sub(1)..(at + 1 + PASSAGES_ON).min(body.passages.len());
        let near = near.filter(|&it| body.passages[it].part == body.passages[at].part);
        let Some(Exchange { prompt, reply }) = Exchange::around(body, at) else {
            all.extend(near);
            continue;
        };
        all.extend(near.filter(|_| wanted.own_words || reply.is_empty() || reply.contains(&at)));
        all.extend(reply.take(REPLY_PASSAGES));
        let own =
            (prompt.start..body.passages.len()).filter(|&it| body.speaker(it) == Some(Role::User));
        all.extend(own.take(if wanted.own_words { OWN_PASSAGES } else { 0 }));
    }
    all
}

impl<'a> Quoting<'a> {
    pub fn new(sources: &'a [Found], wanted: Wanted, markers: &[Marker]) -> Self {
        let read = |found: &Found| {
            let stretches = Stretch::all_of(&found.body, worth_reading(found, wanted));
            Vec::from_iter(stretches.into_iter().map(|stretch| Said::read(found, stretch)))
        };
        let said = Vec::from_iter(sources.iter().map(read));
        let mut candidates = Vec::new();
        for (source, (found, said)) in sources.iter().zip(&said).enumerate() {
            for (index, said) in said.iter().enumerate() {
                let weighed = weigh(found, said, wanted, markers).into_iter().enumerate();
                candidates.extend(weighed.map(|(at, (words, signs))| Candidate {
                    source,
                    said: index,
                    at,
                    words,
                    signs,
                    logit: None,
                }));
            }
        }
        let most = candidates.iter().map(|it| it.words).fold(f32::MIN_POSITIVE, f32::max);
        candidates.iter_mut().for_each(|it| it.words *= ALL_WORDS / most);
        let mut quoting = Self { sources, wanted, said, candidates };
        quoting.sort();
        quoting
    }

    fn sort(&mut self) {
        (self.candidates)
            .sort_by(|a, b| a.source.cmp(&b.source).then(b.score().total_cmp(&a.score())));
    }

    /// The places among the candidates of those that the second pass reads. The search has
    /// settled which sources it can judge.
    fn likeliest(&self) -> impl Iterator<Item = usize> {
        let counts = self.sources.iter().zip(READ_CLOSELY).enumerate();
        counts.filter(|(_, (found, _))| found.evidence.logit.is_some()).flat_map(
            |(source, (_, count))| {
                let own =
                    self.candidates.iter().enumerate().filter(move |it| it.1.source == source);
                own.take(count).map(|(at, _)| at)
            },
        )
    }

    /// To the second pass, a request for advice reads more like an answer than the decision does.
    pub fn gains_by_close_reading(&self) -> bool {
        !self.wanted.choice && self.sources.first().is_some_and(|it| it.evidence.logit.is_some())
    }

    /// Each with the title of its item, for [`Self::revise`].
    pub fn to_read_closely(&self) -> Vec<(&str, &str)> {
        let pair = |at: usize| {
            let Candidate { source, said, at, .. } = self.candidates[at];
            (&*self.sources[source].item.title, &*self.said[source][said].sentences[at].text)
        };
        self.likeliest().map(pair).collect()
    }

    pub fn revise(&mut self, logits: Vec<f32>) {
        for (at, logit) in Vec::from_iter(self.likeliest()).into_iter().zip(logits) {
            self.candidates[at].logit = Some(logit);
        }
        self.candidates.retain(|it| it.logit.is_some());
        self.sort();
    }

    /// Each source's best quote, and whether it is good enough to show. The first always is.
    pub fn choose(&self) -> Vec<Option<(Quote, bool)>> {
        let bar = self.candidates.iter().map(Candidate::score).fold(f32::MIN, f32::max) - MARGIN;
        let mut shown = Vec::new();
        let of_source = |(source, found): (usize, &Found)| {
            let best = self.candidates.iter().find(|it| it.source == source)?;
            let said = &self.said[source][best.said];
            // It was found by its meaning, which no one sentence need carry.
            let is_blind = best.logit.is_none() && best.words == 0.0 && best.signs <= IN_MATCH;
            let text = quote_of(&said.sentences[extent(said, best.at, is_blind)]);
            // One sentence can read well in a source that is about something else.
            let is_aside = (found.evidence.logit.zip(self.sources[0].evidence.logit))
                .is_some_and(|(own, first)| own < first - SOURCE_MARGIN);
            let is_good =
                shown.is_empty() || (best.score() >= bar && !is_blind && !is_aside && !found.weak);
            let shows = is_good && shown.len() < MAX_QUOTES && !shown.contains(&text);
            shown.extend(shows.then(|| text.clone()));
            let passage = passage_of(found, said, &said.sentences[best.at]);
            Some((Quote { text, passage }, shows))
        };
        self.sources.iter().enumerate().map(of_source).collect()
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn passage_of(found: &Found, said: &Said, sentence: &Sentence) -> usize {
    let opening = String::from_iter(letters(&sentence.text).chars().take(24));
    let holds = |&at: &usize| letters(&found.body.passage_text(at)).contains(&opening);
    said.stretch.0.clone().find(holds).unwrap_or(said.stretch.0.start)
}

/// For each sentence, the weight of the question's words, and the other signs of an answer.
fn weigh(found: &Found, said: &Said, wanted: Wanted, markers: &[Marker]) -> Vec<(f32, f32)> {
    let matched = found.passages.first().map(|&at| letters(&found.body.passage_text(at)));
    let in_first_turn = found.body.passages[said.stretch.0.start].part == 0;
    let mut before = vec![Vec::new(); markers.len()];
    let weighed = said.sentences.iter().map(|sentence| {
        let (text, mut words) = (&sentence.text, 0.0);
        for (marker, before) in markers.iter().zip(&mut before) {
            // A sentence goes on about what the one before it named.
            let own = marker.find(text);
            words += (weight(&own) + weight(own.iter().chain(&*before))) / 2.0;
            *before = own;
        }
        let is_asked = |word: &&str| markers.iter().any(|marker| !marker.find(word).is_empty());
        let is_own = said.speaker == Some(Role::User);
        let only_echoes = match is_own {
            true => sentence.asks(),
            false => {
                !sentence.leads_in() && !sentence.asks() && telling_words(text).iter().all(is_asked)
            }
        };
        let is_in_match = matched.as_ref().is_some_and(|it| it.contains(&letters(text)));
        let signs = A_SIGN
            * f32::from(wanted.signs_in(text, is_own && !sentence.asks(), in_first_turn))
            + IN_MATCH * f32::from(is_in_match)
            + ONLY_ECHOES * f32::from(only_echoes);
        (words, signs)
    });
    weighed.collect()
}

/// The sentences to quote for the one at `best`, so that it can be understood and is complete.
fn extent(said: &Said, best: usize, is_blind: bool) -> Range<usize> {
    let all = &said.sentences;
    let bytes = |range: Range<usize>| all[range].iter().map(|it| it.text.len()).sum::<usize>();
    let is_reply = said.speaker == Some(Role::Assistant);
    if is_reply && said.is_whole && bytes(0..all.len()) <= WHOLE_BYTES {
        return 0..all.len();
    }
    let is_entry = |at: usize| matches!(all[at].shape, Shape::Entry(_));
    let mut start = best;
    while start > 0
        && is_entry(start)
        && bytes(start - 1..best + 1) <= WHOLE_BYTES / 2
        && is_entry(start - 1)
    {
        start -= 1;
    }
    let first_word = all[start].text.split(' ').next().unwrap_or("");
    let points_back = !all[start].is_code() && Wording::of(first_word).has(POINTS_BACK);
    let needs = |before: &Sentence| {
        let introduces = before.leads_in() && (all[start].is_code() || is_entry(start));
        introduces
            || (before.asks() && said.speaker.is_none())
            || (points_back && before.text.len() <= QUOTE_BYTES)
    };
    start -= usize::from(start > 0 && needs(&all[start - 1]));

    let goes_on = |&at: &usize| {
        let (last, next, length) = (&all[at - 1], &all[at], bytes(start..at + 1));
        if last.leads_in() || (last.asks() && said.speaker.is_none()) {
            bytes(start..at) <= WHOLE_BYTES
        } else if next.is_code() {
            !last.is_code() && bytes(start..at) <= QUOTE_BYTES
        } else if is_blind || (is_entry(at) && is_entry(at - 1)) {
            length <= WHOLE_BYTES && !next.leads_in()
        } else {
            !next.opens && length <= QUOTE_BYTES
        }
    };
    start..best + 1 + (best + 1..all.len()).take_while(goes_on).count()
}

//! What a query is taken to remember, and what is left as its subject.

use proptest::prelude::*;

use super::super::{Calendar, Clue, Form, Hint, Recollection};
use super::{HOUR, midnight};

/// At noon on Wednesday, 11 February 2026.
fn read(text: &str) -> Recollection {
    let calendar = Calendar::new(midnight(2026, 2, 11) + 12 * HOUR, |_| 0);
    Recollection::read(text, &calendar, &|name| {
        let is_known = ["reddit", "python", "hacker news", "bbc.com"].contains(&name);
        Vec::from_iter(is_known.then(|| name.replace(' ', "")))
    })
}

/// The subject, then each hint but the filler, as its operators.
fn understood(text: &str) -> String {
    let Recollection { subject, hints, .. } = read(text);
    let operators = hints.iter().filter_map(|hint| hint.operators());
    let operators = operators.map(|it| it.replace("after:", "").replace(" before:", ".."));
    Vec::from_iter([subject].into_iter().chain(operators)).join(" | ")
}

fn check(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter(|(text, expected)| understood(text) != *expected);
    let wrong = Vec::from_iter(wrong.map(|(text, _)| format!("{text}: {}", understood(text))));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn times_are_taken_out() {
    check(&[
        ("sourdough last week", "sourdough | 2026-02-02..2026-02-11"),
        ("kelp from January", "kelp | 2026-01-01..2026-02-01"),
        ("kelp, on Monday", "kelp, | 2026-02-09..2026-02-10"),
        ("kelp last Wednesday", "kelp | 2026-02-04..2026-02-05"),
        ("kelp last weekend", "kelp | 2026-02-07..2026-02-09"),
        ("kelp last spring", "kelp | 2025-03-01..2025-06-01"),
        ("kelp last winter", "kelp | 2024-12-01..2025-03-01"),
        ("kelp a couple of months ago", "kelp | 2025-10-27..2025-12-27"),
        ("kelp about two weeks ago", "kelp | 2026-01-24..2026-02-02"),
        ("kelp in the past 3 days", "kelp | 2026-02-08..2026-02-12"),
        ("kelp from the 20th of December", "kelp | 2025-12-20..2025-12-21"),
        ("kelp earlier this year", "kelp | 2026-01-01..2027-01-01"),
        ("yesterday kelp site:a.test", "kelp site:a.test | 2026-02-10..2026-02-11"),
    ]);
}

#[test]
fn times_are_read_in_other_languages() {
    check(&[
        ("Sauerteig letzte Woche", "Sauerteig | 2026-02-02..2026-02-11"),
        ("Artikel über Tang vor zwei Wochen", "Tang | is:article | 2026-01-24..2026-02-02"),
        ("Was habe ich letzte Woche gelesen?", " | 2026-02-02..2026-02-11"),
        ("algas el mes pasado", "algas | 2026-01-01..2026-02-01"),
        ("el artículo que leí ayer sobre algas", "algas | is:article | 2026-02-10..2026-02-11"),
        ("algues lundi dernier", "algues | 2026-02-09..2026-02-10"),
        ("algues il y a 3 jours", "algues | 2026-02-08..2026-02-09"),
        ("alghe la settimana scorsa", "alghe | 2026-02-02..2026-02-11"),
        ("водоросли на прошлой неделе", "водоросли | 2026-02-02..2026-02-11"),
        ("статья про водоросли прошлым летом", "водоросли | is:article | 2025-06-01..2025-09-01"),
        ("wodorosty 5 dni temu", "wodorosty | 2026-02-06..2026-02-07"),
        ("上周看的关于海带的文章", "海带 | 2026-02-02..2026-02-11 | is:article"),
        ("海带3天前", "海带 | 2026-02-08..2026-02-09"),
        ("昨日読んだ昆布の記事", "昆布 | 2026-02-10..2026-02-11 | is:article"),
        ("طحالب الأسبوع الماضي", "طحالب | 2026-02-02..2026-02-11"),
    ]);
}

#[test]
fn kinds_sites_speakers_and_filler_are_taken_out() {
    check(&[
        ("that health article I read last spring", "health | is:article | 2025-03-01..2025-06-01"),
        ("laptop battery chat from january", "laptop battery | is:chat | 2026-01-01..2026-02-01"),
        ("what Claude said about my lease", "my lease | site:claude.ai | from:ai"),
        ("that thing I read about reading habits", "reading habits"),
        (
            "the chat where I asked about mould and it told me vinegar",
            "mould vinegar | is:chat | from:me | from:ai",
        ),
        ("can you find me the PDF about tides", "tides | is:pdf"),
        ("video on knots I think I saw on Reddit", "knots | is:video | site:reddit"),
        ("keyboards from Hacker News", "keyboards | site:hackernews"),
        ("storms on bbc.com", "storms | site:bbc.com"),
        ("What was I working on last week?", " | 2026-02-02..2026-02-11"),
        ("videos from yesterday", " | is:video | 2026-02-10..2026-02-11"),
        ("january", " | 2026-01-01..2026-02-01"),
    ]);
}

#[test]
fn a_question_names_its_kind_before_its_verb() {
    for text in [
        "Which videos did I watch yesterday?",
        "List the videos I watched yesterday",
        "yesterday's videos",
        "Welche Videos habe ich gestern angesehen?",
        "Quali video ho guardato ieri?",
        "Welke video's heb ik gisteren bekeken?",
        "Какие видео я смотрел вчера?",
        "Jakie filmy oglądałem wczoraj?",
        "我昨天看了哪些视频？",
        "昨日どの動画を見ましたか",
        "어제 본 영상",
    ] {
        let Recollection { query, hints, .. } = read(text);
        let is_video = hints.iter().any(|hint| hint.clue == Clue::Form(Form::Video));
        assert!(is_video && !query.has_words(), "{text}: {}", understood(text));
    }
    check(&[
        ("Which chats did I have on Monday?", " | is:chat | 2026-02-09..2026-02-10"),
        ("Which PDFs did I open last month?", " | is:pdf | 2026-01-01..2026-02-01"),
        ("What was I doing on Monday?", " | 2026-02-09..2026-02-10"),
        ("Tell me what I was reading on Monday", " | 2026-02-09..2026-02-10"),
        ("Vad läste jag igår?", " | 2026-02-10..2026-02-11"),
        ("what was that kelp video I watched", "kelp | is:video"),
        ("search engines article I read", "search engines | is:article"),
        ("that article about stretches for my back", "stretches for my back | is:article"),
    ]);
}

#[test]
fn a_speaker_may_stand_apart_from_the_verb() {
    check(&[
        ("Was hat Claude über Tang gesagt?", "Tang | site:claude.ai | from:ai"),
        ("Wat zei Claude over zeewier", "zeewier | from:ai | site:claude.ai"),
    ]);
}

#[test]
fn words_that_may_be_the_subject_are_still_searched() {
    for text in ["sorting in python", "beans in spring", "black friday", "merge pdf", "tax in 2024"]
    {
        let Recollection { subject, hints, .. } = read(text);
        assert_eq!((subject.as_str(), hints.len()), (text, 1));
    }
    let phrases = read("the last year of the war").literal_phrases;
    assert_eq!(phrases, ["last year of the war"]);
}

#[test]
fn a_plain_subject_is_left_alone() {
    for text in [
        "video games",
        "spring boot",
        "how do I read a file",
        "May I ask for a raise",
        "What happened in May 1968?",
        "life on mars",
        "exit vi",
        "li ion battery",
        "el precio de las casas",
        "how many films did I watch in all",
        "Who wrote the last page?",
        "was ist hier los",
        "find the area of a circle",
        "Claude Monet",
        "Claude Monet hat gesagt",
        "which videos can I use for free",
        "Which video games did I buy?",
        "today.js last_week",
        "\"last week\" -yesterday title:today",
        "the thing I read",
    ] {
        let Recollection { query, hints, .. } = read(text);
        assert_eq!(hints, [], "{text}");
        assert_eq!(query, super::parsed(text));
    }
}

#[test]
fn a_hint_is_made_strict_or_literal_in_the_text() {
    let text = "that video about kelp last month -otter";
    let hints = read(text).hints;
    assert_eq!(hints[0].clue, Clue::Form(Form::Video));
    let strict = hints[1].made_strict(text).unwrap();
    assert_eq!(strict, "that video about kelp -otter after:2026-01-01 before:2026-02-01");
    let literal = read(&hints[1].made_literal(text));
    assert_eq!(
        (literal.query.meaning_text().as_str(), literal.period()),
        ("kelp last month", None)
    );
}

#[test]
fn spring_is_in_september_where_the_clocks_go_forward_then() {
    let winter = midnight(2026, 4, 5)..midnight(2026, 10, 4);
    let offset = move |at| if winter.contains(&at) { 10 * HOUR } else { 11 * HOUR };
    let calendar = Calendar::new(midnight(2026, 2, 11), offset);
    let sydney = Recollection::read("kelp last spring", &calendar, &|_| Vec::new());
    assert_eq!(sydney.period().unwrap().days.start.to_string(), "2025-09-01");
}

proptest! {
    #![proptest_config(crate::index::testing::seeded(1_000))]

    #[test]
    fn any_text_is_read_and_a_removed_hint_stays_removed(
        text in "((that|the|I|read|asked|it|said|claude|reddit|on|in|from|since|about|last|this|past|0|2|65535|a|days|weeks|years|ago|may|spring|2024|video|kelp|site:x|-y|上周|的|vor|Tagen|\\PC),? ?){0,9}",
    ) {
        let Recollection { hints, .. } = read(&text);
        for hint in &hints {
            if let Clue::Time(period) = &hint.clue {
                prop_assert!(period.times.start < period.times.end);
            }
            let same = |other: &&Hint| other.clue == hint.clue;
            let literal = hint.made_literal(&text);
            let is_new = |other: &Hint| !other.text(&literal).contains('+');
            prop_assert!(read(&literal).hints.iter().filter(same).all(is_new));
        }
    }
}

//! What a search by words finds, and in which order.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::files::MemoryFiles;
use crate::index::testing::seeded;
use crate::query;

fn index_of(documents: &[Document]) -> WordIndex {
    let mut index = WordIndex::open(Rc::new(MemoryFiles::default()));
    for (id, document) in (0..).zip(documents) {
        index.put(id, document);
    }
    index.commit(1).unwrap();
    index
}

fn page(text: &str) -> Document<'_> {
    Document { text, ..Document::default() }
}

fn pages(texts: &[&str]) -> WordIndex {
    index_of(&texts.iter().map(|text| page(text)).collect::<Vec<_>>())
}

fn results(index: &WordIndex, text: &str) -> WordResults {
    index.search(&query::parse(text, &Default::default()), &|_| true, 1_000).unwrap()
}

fn found(index: &WordIndex, text: &str) -> Vec<u32> {
    results(index, text).hits.iter().map(|hit| hit.id).collect()
}

fn marked<'a>(text: &'a str, query: &str) -> Vec<&'a str> {
    let marks = results(&pages(&[text]), query).marker.find(text);
    marks.into_iter().map(|mark| &text[mark.range]).collect()
}

#[test]
fn scripts_without_spaces_match_by_word_not_by_character() {
    for (whole, scattered, word) in [
        ("我们明天去图书馆看书", "地图很大，书很旧，旅馆很远", "图书馆"),
        ("明日は図書館で勉強します", "図書は旅館にあります", "図書館"),
        ("내일 도서관에서 공부합니다", "도서 목록과 서관 입구", "도서관"),
        ("พรุ่งนี้เราจะไปห้องสมุดกัน", "สมุดอยู่ในห้องนอน", "ห้องสมุด"),
    ] {
        let index = pages(&[whole, scattered]);
        assert_eq!(found(&index, word)[0], 0, "{word}");
        assert_eq!(found(&index, &format!("\"{word}\"")), [0], "{word}");
        assert_eq!(marked(whole, word).concat(), word);
    }
    assert_eq!(marked("书很旧，看书", "书"), ["书", "书"]);
    assert_eq!(found(&pages(&["이 책이 좋다", "날씨가 좋다"]), "책을"), [0]);
}

#[test]
fn accents_are_forgiven_and_marked_in_place() {
    assert_eq!(marked("Crème brûlée in Plzeň", "creme brulee plzen"), ["Crème", "brûlée", "Plzeň"]);
    assert_eq!(marked("Tromsø, Łódź, Straße", "tromso lodz strasse"), ["Tromsø", "Łódź", "Straße"]);
    assert_eq!(found(&pages(&["パンを買う", "バンを買う"]), "パン"), [0]);
}

#[test]
fn identifiers_and_symbols_are_found() {
    let code = "set max_retry_count, call flushWriteBuffer, see example.org; `Vec<String>` in C#";
    let index = pages(&[code, "count the max, retry in C; a string vec, an org example"]);
    for text in ["max_retry_count", "buffer", "example.org", "Vec<String>", "c#", "maxRetryCount"] {
        assert_eq!(found(&index, text)[0], 0, "{text}");
    }
    assert_eq!(marked(code, "buffer"), ["Buffer"]);
}

#[test]
fn forms_typos_half_words_and_a_wrong_word_are_forgiven() {
    let index = pages(&["Repotting a fiddle-leaf fig", "Happiness is a warm kubernetes"]);
    for text in ["repot", "fidle leaf", "repotting fig balcony", "repotti", "fiddel", "diddle"] {
        assert_eq!(found(&index, text), [0], "{text}");
    }
    for text in ["happy", "kuber warm", "kubarnetis"] {
        assert_eq!(found(&index, text), [1], "{text}");
    }
    assert!(found(&index, "walrus").is_empty());
}

fn sorted(index: &WordIndex, text: &str) -> Vec<u32> {
    let mut ids = found(index, text);
    ids.sort_unstable();
    ids
}

#[test]
fn a_pasted_command_finds_its_holder_and_a_dash_still_excludes() {
    let index = pages(&[
        "Run rsync -avz -e ssh photos/ nas: each night",
        "rsync avz, the short way, over ssh",
        "-zsh: brew: command not found",
        "rsync copies photos. Its options: -n -avz",
        "Plain rsync of photos",
        "ps aux | grep –v root",
    ]);
    for (text, expected) in [
        ("rsync -avz -e ssh photos/", vec![0, 4]),
        ("rsync -e ssh -avz", vec![0, 4]),
        ("-zsh: brew: command not found", vec![2]),
        ("grep -v root", vec![5]),
        ("photos -avz", vec![4]),
        ("rsync -ssh", vec![3, 4]),
        ("rsync -avz -night", vec![4]),
        ("rsync -\"avz\"", vec![4]),
    ] {
        assert_eq!(sorted(&index, text), expected, "{text}");
    }
    assert_eq!(found(&index, "rsync -avz")[0], 0);
    assert_eq!(marked("then ls -la /tmp", "ls -la"), ["ls", "-la"]);
}

#[test]
fn arabic_letter_forms_marks_and_the_article_are_forgiven() {
    for (one, other) in [
        ("مكتبة", "المكتبة"),
        ("مكتبه", "وبالمكتبة"),
        ("للمدرسة", "المدرسة"),
        ("قلم", "بقلم"),
        ("ألمانيا", "المانيا"),
        ("كتابي", "کتابی"),
        ("مستشفى", "المستشفي"),
        ("الرحمن", "ٱلرَّحْمَٰنِ"),
        ("1403", "۱۴۰۳"),
    ] {
        for (typed, written) in [(one, other), (other, one)] {
            assert_eq!(marked(&format!("هنا {written} أمس"), &format!("{typed} ")), [written]);
        }
    }
    assert_eq!(marked("این کتاب\u{200c}ها", "كتاب "), ["کتاب"]);
    assert_eq!(found(&pages(&["قلم", "القلم", "علم"]), "قلم "), [0, 1]);
}

#[test]
fn hyphens_and_apostrophes_may_be_there_or_not() {
    for (signed, bare) in [
        ("e-mail", "email"),
        ("T‑shirts", "tshirts"),
        ("COVID-19", "covid19"),
        ("mother-in-law", "motherinlaw"),
        ("D’Arcy's", "darcys"),
        ("rock'n'roll", "rocknroll"),
        ("Hawaiʻi", "hawaii"),
    ] {
        let index = pages(&[signed, bare, "nothing"]);
        for typed in [format!("{signed} "), format!("{bare} ")] {
            let WordResults { hits, marker, terms, .. } = results(&index, &typed);
            assert_eq!(sorted(&index, &typed), [0, 1], "{typed}");
            assert!(hits.iter().all(|hit| hit.coverage > 0.99), "{typed}");
            let weight = crate::ranking::excerpt::weight(&marker.find(bare));
            assert!(weight > 0.85 * terms.iter().map(|it| it.idf).sum::<f32>(), "{typed}");
        }
        assert_eq!(marked(&format!("a {signed}."), &format!("{bare} ")), [signed]);
    }
    assert_eq!(marked("a non-Wi-Fi-enabled lamp", "wifi "), ["Wi-Fi"]);
    assert_eq!(marked("Ann’s e-mails", "ann email "), ["Ann", "e-mails"]);
    assert!(found(&pages(&["she'll go"]), "shell ").is_empty());
    let titled = index_of(&[Document { title: "Slow wifi", ..page("") }]);
    assert_eq!(found(&titled, "title:wi-fi "), [0]);
}

#[test]
fn a_part_finds_its_compound() {
    for (part, compound) in [
        ("Versicherung", "Haftpflichtversicherungen"),
        ("Maschinen", "Waschmaschine"),
        ("pflicht", "Haftpflichtversicherung"),
        ("Kuchen", "Apfelkuchen"),
        ("Bahn", "Straßenbahn"),
        ("verzekering", "zorgverzekering"),
        ("brush", "toothbrush"),
        ("станция", "электростанция"),
    ] {
        assert_eq!(marked(&format!("1 {compound} 2"), &format!("{part} ")), [compound]);
        assert_eq!(found(&pages(&[part, compound]), &format!("{part} ")), [0, 1], "{part}");
    }
    assert_eq!(marked("Dampf\u{ad}schiff\u{ad}tau", "tau "), ["tau"]);
    assert_eq!(marked("Ver\u{ad}si\u{ad}che\u{ad}rung", "che ").len(), 0);
}

#[test]
fn letters_that_are_inside_a_word_by_chance_are_left_out_once_the_word_is_common() {
    let texts = ["pass Suppe", "pass Suppe", "pass Suppe Kürbis", "encompass", "Kürbissuppe"];
    assert_eq!(sorted(&pages(&texts), "pass "), [0, 1, 2]);
    assert_eq!(found(&pages(&["ancho anchoring"]), "ring "), [0; 0]);
    assert_eq!(sorted(&pages(&texts), "suppe "), [0, 1, 2, 4]);
}

#[test]
fn a_compound_is_found_among_many_long_words_in_several_segments() {
    let letter = |number: u64, nth: u64| char::from(b'a' + ((number >> (5 * nth)) % 26) as u8);
    let word = |seed: u64| {
        String::from_iter((0..12).map(|nth| letter(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), nth)))
    };
    let mut index = pages(&[]);
    for id in 0..3 {
        let words = Vec::from_iter((0..12_000).map(|nth| word(12_000 * u64::from(id) + nth)));
        index.put(id, &page(&format!("{} Zwiebelkuchen", words.join(" "))));
        index.commit(2 + u64::from(id)).unwrap();
    }
    assert_eq!(sorted(&index, "kuchen "), [0, 1, 2]);
}

#[test]
fn an_exact_match_outranks_a_forgiven_one() {
    for (exact, forgiven) in [
        ("résumé", "resume"),
        ("resume", "résumé"),
        ("planted", "planting"),
        ("buffer", "writeBuffer"),
        ("plant", "plantain"),
        ("heron", "baron herod"),
    ] {
        assert_eq!(found(&pages(&[exact, forgiven]), exact), [0, 1], "{exact}");
    }
}

#[test]
fn operators_bind_hits_and_say_what_is_allowed() {
    let chat = |own_text, text| Document { own_text, text, conversation: true, ..page("") };
    let index = index_of(&[
        Document { title: "Sea otters", ..page("the otter eats an urchin") },
        page("an urchin eats the kelp, otter or not"),
        chat("what does an otter eat", "mostly clams"),
        chat("name an animal", "the otter"),
    ]);
    for (text, expected) in [
        ("\"the otter eats\"", vec![0]),
        ("otter -urchin", vec![2, 3]),
        ("otter -\"eats the kelp\"", vec![0, 2, 3]),
        ("title:otter", vec![0]),
        ("otter -title:sea", vec![1, 2, 3]),
        ("\"the kelp\" OR clams", vec![1, 2]),
    ] {
        let WordResults { hits, allowed, .. } = results(&index, text);
        let mut ids: Vec<u32> = hits.iter().map(|hit| hit.id).collect();
        ids.sort_unstable();
        assert_eq!(ids, expected, "{text}");
        assert_eq!((0..4).filter(|&id| allowed.contains(id)).collect::<Vec<_>>(), expected);
    }
    assert_eq!(found(&index, "otter from:me"), [2]);
    assert_eq!(found(&index, "otter from:ai"), [3]);
    assert!(!results(&index, "from:me").allowed.contains(0));
    assert!(results(&index, "kelp OR clams").hits.iter().all(|hit| hit.coverage == 1.0));
}

#[test]
fn the_address_is_searchable() {
    let url = "https://www.xn--bcher-kva.example/caf%C3%A9/opening-hours?city=oslo";
    let index = index_of(&[Document { url, ..page("") }]);
    for text in ["bücher", "cafe", "opening hours", "oslo"] {
        assert_eq!(found(&index, text), [0], "{text}");
    }
    assert!(found(&index, "https www").is_empty());
}

#[test]
fn visits_neither_bury_pages_nor_shift_their_scores() {
    let texts = ["a heron stood by the long grey river", "the heron and the other heron", "otter"];
    let mut documents = texts.map(page).to_vec();
    let ratio = |hits: &[WordHit]| hits[0].score / hits[1].score;
    let alone = results(&index_of(&documents), "heron").hits;
    documents.extend([Document { title: "Heron prints for sale", ..page("") }; 500]);
    let crowded = results(&index_of(&documents), "heron").hits;
    assert_eq!(crowded[0].id, 1);
    let of_pages: Vec<WordHit> = crowded.into_iter().filter(|hit| hit.id < 2).collect();
    assert!((ratio(&alone) - ratio(&of_pages)).abs() < 1e-5);
}

fn sentence(longest: usize) -> impl Strategy<Value = String> {
    vec("[a-c]", 1..longest).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_phrase_matches_where_a_plain_search_of_the_text_does(
        texts in vec(sentence(200), 1..12),
        phrase in sentence(8),
    ) {
        let index = pages(&texts.iter().map(String::as_str).collect::<Vec<_>>());
        let mut ids = found(&index, &format!("\"{phrase}\""));
        ids.sort_unstable();
        let plain = (0..).zip(&texts).filter(|(_, text)| text.contains(&phrase)).map(|(id, _)| id);
        prop_assert_eq!(ids, plain.collect::<Vec<u32>>());
    }

    #[test]
    fn the_forms_found_are_all_that_share_the_stem(
        endings in vec("(s|ed|ing|ly|e|er|n|y|ies|ation|al|ness|ful|ive|ity|able|ize|ous|[a-z]){0,3}", 2..60),
        start in "plan|hop|relat|activ|happ",
    ) {
        let words: Vec<String> = endings.iter().map(|ending| format!("{start}{ending}")).collect();
        let stem = |word: &str| crate::text::Language::of(&[]).stem(word);
        let index = pages(&words.iter().map(String::as_str).collect::<Vec<_>>());
        let ids = found(&index, &format!("{} ", words[0]));
        for (id, word) in (0..).zip(&words).filter(|(_, word)| stem(word) == stem(&words[0])) {
            prop_assert!(ids.contains(&id), "{} is a form of {}", word, words[0]);
        }
    }

    #[test]
    fn a_limit_and_a_filter_keep_the_order(texts in vec(sentence(20), 1..90), limit in 1..60usize) {
        let index = pages(&texts.iter().map(String::as_str).collect::<Vec<_>>());
        let search = |limit| index.search(&query::parse("b c", &Default::default()), &|id| id % 3 > 0, limit);
        let all = search(usize::MAX).unwrap().hits;
        prop_assert!(all.iter().all(|hit| hit.id % 3 > 0));
        prop_assert_eq!(&search(limit).unwrap().hits[..], &all[..limit.min(all.len())]);
    }

    #[test]
    fn any_query_is_answered_and_marks_are_in_order(
        text in r#"([a-eB1é图书책을ก '’–\u{ad}ال-]{1,6}|\PC){0,20}"#,
        noise in r#"(title:|from:me|OR|["_ -]|[a-eé图]{1,9}|\PC){0,8}"#,
    ) {
        let marks = results(&pages(&[&text]), &format!("{noise} {text}")).marker.find(&text);
        prop_assert!(marks.iter().all(|mark| text.get(mark.range.clone()).is_some()));
        prop_assert!(marks.is_sorted_by(|a, b| a.range.end <= b.range.start));
    }
}

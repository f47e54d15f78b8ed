//! Properties of the importers, on generated files.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use retrace_formats::locus::{self, LocusFile};

use super::*;

/// Everything that a splitter could mistake for structure, between two letters.
const TEXT: &str = "[a-z]([\\[\\]{}\",:\\\\<>&' \n#é語😀a-]|---){0,20}[a-z]";

fn html_escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

/// The same chats in each site's JSON, then as a history.
fn json_exports(chats: &[Vec<String>]) -> [Value; 6] {
    let numbered = || chats.iter().enumerate().map(|(at, texts)| (format!("c{at}"), texts));
    let claude = |(id, texts): (String, &Vec<String>)| {
        let senders = ["human", "assistant"].iter().cycle();
        let messages =
            senders.zip(texts).map(|(sender, text)| json!({"sender": sender, "text": text}));
        json!({"uuid": id, "chat_messages": messages.collect::<Value>()})
    };
    let gemini = |(id, texts): (String, &Vec<String>)| {
        json!({"header": "Gemini Apps", "title": format!("Prompted {}", texts[0]),
            "titleUrl": format!("https://gemini.google.com/app/{id}")})
    };
    let visit = |(id, texts): (String, &Vec<String>)| json!({"url": format!("https://a.test/{id}"), "title": texts[0]});
    let grok = |(id, texts): (String, &Vec<String>)| {
        let said = ["human", "assistant"].iter().cycle().zip(texts);
        let said =
            said.map(|(sender, text)| json!({"response": {"sender": sender, "message": text}}));
        json!({"conversation": {"id": id}, "responses": said.collect::<Value>()})
    };
    [
        numbered().map(|(id, texts)| chatgpt(&id, texts)).collect(),
        numbered().map(claude).collect(),
        numbered().map(gemini).collect(),
        json!({"Browser History": numbered().map(visit).collect::<Value>()}),
        chats.iter().map(|texts| other_chats::deepseek(texts)).collect(),
        json!({"conversations": numbered().map(grok).collect::<Value>()}),
    ]
}

fn bookmarks(titles: &[String]) -> String {
    let link = |(at, title): (usize, &String)| {
        format!("<DT><A HREF=\"https://a.test/{at}\">{}</A>\n", html_escaped(title))
    };
    let links: String = titles.iter().enumerate().map(link).collect();
    format!("<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n{links}</DL>")
}

fn as_people_save_it(file: &str) -> [Vec<u8>; 3] {
    let marked = format!("\u{feff}{}", file.replace('\n', "\r\n"));
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [zip(&[("My export/file.md", file.as_bytes())]), marked.into_bytes(), utf16]
}

fn chats() -> impl Strategy<Value = Vec<Vec<String>>> {
    vec(vec(TEXT, 1..5), 1..4)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::with_cases(48)
    })]

    #[test]
    fn chats_arrive_with_their_exact_text(chats in chats()) {
        let texts = |export: &Value| -> Vec<Vec<String>> {
            let turns = items(export.to_string()).into_iter().flat_map(|item| item.turns);
            turns.map(|turns| turns.into_iter().map(|turn| turn.text).collect()).collect()
        };
        let [chatgpt, claude, gemini, _, deepseek, grok] = json_exports(&chats);
        for export in [chatgpt, claude, deepseek, grok] {
            prop_assert_eq!(&texts(&export), &chats);
        }
        let prompts: Vec<_> = chats.iter().map(|texts| texts[..1].to_vec()).collect();
        prop_assert_eq!(texts(&gemini), prompts);
    }

    #[test]
    fn a_resaved_file_gives_the_same_records(chats in chats()) {
        let json = json_exports(&chats).map(|export| (export.to_string(), format!("{export:#}\n")));
        let html = (bookmarks(&chats[0]), bookmarks(&chats[0]).replace("<DT><A HREF", "<dt><a href"));
        for (clean, resaved) in json.into_iter().chain([html]) {
            let expected = read(clean).unwrap();
            prop_assert!(!expected.is_empty());
            for file in as_people_save_it(&resaved) {
                prop_assert_eq!(&read(file).unwrap(), &expected);
            }
        }
    }

    #[test]
    fn a_locus_comes_back_as_it_was_written(
        title in "\\PC{0,20}[\n\t\0\u{85}\u{2028}]?", tags in vec(TEXT, 0..3), text in TEXT, time in 0..1i64 << 42,
    ) {
        let id = locus::file_stem(&title, time, 0);
        let note = LocusFile { id, title, tags, created_at: time, text, ..LocusFile::default() };
        for file in as_people_save_it(&locus::write(&note)) {
            prop_assert_eq!(read(file).unwrap(), [Record::Locus(note.clone())]);
        }
    }

    #[test]
    fn a_file_cut_anywhere_is_refused(chats in chats(), cut: Index) {
        let json = json_exports(&chats).map(|export| export.to_string().into_bytes());
        let zipped = zip(&[("conversations.json", &json[0])]);
        for file in json.into_iter().chain([zipped]) {
            let length = 2 + cut.index(file.len() - 2);
            prop_assert_eq!(read(&file[..length]), Err(Problem::CutOff));
        }
        let html = bookmarks(&chats[0]).into_bytes();
        prop_assert!(read(&html[..cut.index(html.len())]).is_err());
    }

    #[test]
    fn a_damaged_file_never_panics_or_fails_halfway(
        chats in chats(), damage in vec(any::<(Index, u8)>(), 1..4),
    ) {
        let json = json_exports(&chats).map(|export| export.to_string().into_bytes());
        let zipped = zip(&[("conversations.zip", &zip(&[("conversations.json", &json[1])]))]);
        for mut file in json.into_iter().chain([zipped, bookmarks(&chats[0]).into_bytes()]) {
            for (at, byte) in &damage {
                *at.get_mut(&mut file) = *byte;
            }
            prop_assert!(read(file).map_or(true, |records| records.len() <= 8));
        }
    }
}

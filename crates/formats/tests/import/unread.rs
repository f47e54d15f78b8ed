//! Every file in a zip is imported or named.

use super::*;

const BOOKMARKS: &[u8] =
    b"<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF=\"https://a.test/\">link</A></DL>";

/// Each group as `count first-names: reason`, whether or not the import succeeds.
fn unread(file: &[u8]) -> Vec<String> {
    let mut import = open("chosen", file).unwrap();
    while import.step(&mut Vec::new()) == Ok(true) {}
    let groups = import.unread().iter();
    let names = |names: &[String]| names[..names.len().min(3)].join(" ");
    groups.map(|it| format!("{} {}: {:.22}", it.count, names(&it.names), it.reason)).collect()
}

#[test]
fn exports_are_found_in_any_folder_under_any_name() {
    let claude = json!([{"name": "c", "chat_messages": [{"sender": "human", "text": "Hi"}]}]);
    let gemini = json!([{"header": "Gemini Apps", "title": "Prompted g"}]);
    let file = zip(&[
        ("chatgpt/", b""),
        ("chatgpt/conversations.json", &list(&[chatgpt("o", &["Hi"])])),
        ("claude/chats.json.bak", claude.to_string().as_bytes()),
        ("Gemini Apps/MyActivity.json", gemini.to_string().as_bytes()),
        ("Work profile/links.html", BOOKMARKS),
    ]);
    let titles = Vec::from_iter(items(&file).into_iter().map(|item| item.title));
    assert_eq!(titles, ["o", "c", "g", "link"]);
    assert_eq!(unread(&file), [""; 0]);
}

#[test]
fn every_other_file_is_counted_under_its_reason() {
    let chat = list(&[chatgpt("closed", &["Hi"])]);
    let pictures = Vec::from_iter((0..2_000).map(|number| format!("{number}.PNG")));
    let mut files: Vec<(&str, &[u8])> = vec![
        ("Bookmarks.html", BOOKMARKS),
        ("PaymentCards.json", &chat),
        ("Passwords.csv", &chat),
        ("Google Account/me.html", BOOKMARKS),
        ("notes.txt", b"Buy milk"),
        ("settings.json", b"{\"dark\": true}"),
        ("none.json", b"[]"),
        ("old.json", b"[\"caf\xe9\"]"),
        ("file-0123456789abcdefghijKL-upload.json", &chat),
    ];
    files.extend(pictures.iter().map(|name| (name.as_str(), &b""[..])));
    let file = zip_with(stored(), &files);
    assert_eq!(items(&file).len(), 1);
    assert_eq!(
        unread(&file),
        [
            "3 PaymentCards.json Passwords.csv Google Account/me.html: Not opened: the name s",
            "2 notes.txt settings.json: Not a kind of file tha",
            "1 none.json: Empty.",
            "1 old.json: The file’s text encodi",
            "2001 file-0123456789abcdefghijKL-upload.json 0.PNG 1.PNG: Not opened: pictures, ",
        ]
    );
    assert_eq!(open("PaymentCards.json", &chat).err(), Some(Problem::AccountFile));
    assert!(open("work profile chats.json", &chat).is_ok());
}

#[test]
fn a_zip_that_gives_nothing_still_names_its_files() {
    let page =
        b"---\nurl: \"https://a.test/\"\nkind: page\nfirstSeen: 2026-01-01T00:00:00Z\n---\nHi";
    let file = zip(&[("pages/a.md", page), ("conversations.json", b"[{")]);
    assert_eq!(read(&file), Err(Problem::CutOff));
    assert_eq!(
        unread(&file),
        ["1 pages/a.md: Pages and chats that R", "1 conversations.json: The file is cut off be"]
    );
}

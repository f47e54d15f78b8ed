//! A marked or declared encoding is read. Any other is named as the cause.

use encoding_rs::{Encoding, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use super::*;

fn bookmarks(meta: &str, title: &str) -> String {
    format!(
        "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n{meta}\n\
         <DL><DT><A HREF=\"https://a.test/\">{title}</A></DL>"
    )
}

static TITLES: [(&Encoding, &str); 3] =
    [(WINDOWS_1252, "Crème – brûlée"), (WINDOWS_1251, "Борщ"), (SHIFT_JIS, "表")];

#[test]
fn a_declared_encoding_is_read_and_a_mark_outranks_it() {
    for (encoding, title) in TITLES {
        let name = encoding.name();
        for meta in [
            format!(r#"<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset={name}">"#),
            format!("<meta charset='{name}'>"),
        ] {
            let file = bookmarks(&meta, title);
            assert_eq!(items(encoding.encode(&file).0)[0].title, title);
            assert_eq!(items(format!("\u{feff}{file}"))[0].title, title);
        }
    }
}

#[test]
fn any_other_encoding_is_named_as_the_cause() {
    for (encoding, title) in TITLES {
        for file in [
            json!([chatgpt("a", &["plain"]), chatgpt("b", &[title])]).to_string(),
            bookmarks("", title),
            bookmarks("<meta charset=utf-8>", title),
            format!("---\nid: a\ncreatedAt: 5\n---\n{title}"),
        ] {
            let wide =
                |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(file.encode_utf16().flat_map(bytes));
            let narrow = encoding.encode(&file).0.into_owned();
            for bytes in [narrow, wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
                assert_eq!(read(bytes), Err(Problem::Encoding), "{file}");
            }
        }
    }
}

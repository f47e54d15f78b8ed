//! Saved HTML, MHTML, Markdown and PDF files.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrace_core::page_text;
use retrace_formats::page_markdown;

use super::*;

const PROSE: &str = "A wood kiln takes three days to reach its heat, and as long again to cool.";

fn as_markdown(item: &NewItem) -> String {
    page_markdown::whole(item.text.as_deref().unwrap_or_default())
}

#[test]
fn a_page_keeps_its_main_text_and_structure_without_menus_or_scripts() {
    let item = only(format!(
        "<!doctype html><title>Kilns &amp; clay</title><style>p {{}}</style><body class=has-sidebar>\
         <nav><a href=/>Home</a></nav><div class=cookieBanner><p>{PROSE} Accept cookies.</div>\
         <form><div><h1>Kilns</h1><svg><title>Icon</title><path/></svg><p>{PROSE}<script>track()</script>\
         <p hidden>Unshown<p><a href=/next>Next story</a><ol start=3><li>Stack<ul><li>tightly</ul><li>Fire</ol>\
         <table><tr><th>Cone<th>Heat<tr><td><p>6</p><td>1222</table><pre>a\n\n  b</pre>\
         <blockquote>Slowly</blockquote>{PROSE}<br><br>{PROSE}</div></form>\
         <div id=comments><p>{PROSE} Mine took four.</div><footer>All rights reserved</footer>"
    ));
    assert_eq!(item.title, "Kilns & clay");
    let expected = format!(
        "# Kilns\n\n{PROSE}\n\n3. Stack\n   \n   - tightly\n4. Fire\n\n| Cone | Heat |\n|---|---|\n\
         | 6 | 1222 |\n\n```\na\n\n  b\n```\n\n> Slowly\n\n{PROSE}\n\n{PROSE}\n\n---\n\n\
         ## Also on the page\n\n{PROSE} Mine took four."
    );
    assert_eq!(as_markdown(&item), expected);
}

#[test]
fn the_saver_is_believed_before_the_page_about_its_address() {
    let single_file = "<!--\n Page saved with SingleFile \n url: https://a.test/1 \n \
        saved date: Fri Mar 14 2025 10:26:00 GMT+0100 (Central European Standard Time)\n-->";
    let canonical =
        "<meta property=og:url content=https://a.test/4><link rel=canonical href=https://a.test/3>";
    let page = |head: &str| only(format!("<!DOCTYPE html><html>{head}<p>Text"));
    for (head, url, time) in [
        (format!("{single_file}{canonical}"), "https://a.test/1", Some(NOW)),
        (
            format!("<!-- saved from url=(0016)https://a.test/2 -->{canonical}"),
            "https://a.test/2",
            None,
        ),
        (
            format!("<!-- saved from url=(0014)about:internet -->{canonical}"),
            "https://a.test/3",
            None,
        ),
    ] {
        let item = page(&head);
        assert_eq!((&*item.url, item.time), (url, time));
    }
    let own = page("<link rel=canonical href=retrace:locus/1>").url;
    assert!(own.starts_with("retrace:file/"));
    assert_eq!(items_as("copy.html", "<p>\r\nText</p>")[0].url, own);
    assert_ne!(items_as("copy.html", "<p>Other text</p>")[0].url, own);
}

fn mhtml(encoding: &str, body: &[u8]) -> Vec<u8> {
    let head = format!(
        "From: <Saved by Blink>\r\nDate: Fri, 14 Mar 2025 10:26:00 +0100\r\nMIME-Version: 1.0\r\n\
         Content-Type: multipart/related;\r\n\ttype=\"text/html\";\r\n\tboundary=\"--B--\"\r\n\r\n\r\n\
         ----B--\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: {encoding}\r\n\
         Content-Location: https://a.test/1\r\n\r\n"
    );
    let picture = b"\r\n----B--\r\nContent-Type: image/png\r\n\r\n\x89PNG\xff\r\n----B----\r\n";
    [head.as_bytes(), body, picture].concat()
}

#[test]
fn mhtml_is_read_in_each_transfer_encoding_and_the_pages_own_charset() {
    for (encoding, body) in [
        ("quoted-printable", &b"<meta charset=3Dwindows-1252><p>Cr=E8=\r\nme"[..]),
        ("base64", b"PHA+Q3LDqG1l"),
        ("binary", "<p>Crème".as_bytes()),
    ] {
        let item = only(mhtml(encoding, body));
        assert_eq!((&*item.url, item.time), ("https://a.test/1", Some(NOW)));
        assert_eq!(as_markdown(&item), "Crème");
    }
    let whole = mhtml("binary", PROSE.as_bytes());
    assert_eq!(read(&whole[..whole.len() - 70]), Err(Problem::CutOff));
}

#[test]
fn a_clipping_joins_its_page_and_other_markdown_stays_one_item_as_it_grows() {
    let clipping = "---\ntitle: Kilns\nsource: https://a.test/1\ncreated: 2025-03-14T09:26\n\
        tags: [clay, '#fire']\n---\n## Heat\n\nSee [this](https://b.test/) *now*.\n\n- one\n- two";
    let item = &items_as("a.md", clipping)[0];
    assert_eq!((&*item.url, &*item.title, item.time), ("https://a.test/1", "Kilns", Some(NOW)));
    assert_eq!(item.tags, Some(vec!["clay".into(), "fire".into()]));
    assert_eq!(as_markdown(item), "## Heat\n\nSee this now.\n\n- one\n- two");

    let own = |name, file| items_as(name, file).remove(0);
    let first = own("Log.md", "[Draft] Day one.");
    assert_eq!(
        (&*first.title, &first.url),
        ("Log", &own("Log.md", "[Draft] Day one.\n\nTwo.").url)
    );
    assert_ne!(first.url, own("Log.md", "Another log.").url);
    assert_eq!(
        own("a.md", "---\nid: 7\ncreatedAt: 2025-03-14\n---\n# Kilns\n<div>Hot</div>").title,
        "Kilns"
    );
    assert!(matches!(
        read_as("a.md", "---\nid: locus-1\ncreatedAt: soon\n---\n"),
        Err(Problem::BadLocus(_))
    ));
}

#[test]
fn a_zip_of_saved_files_is_imported_but_an_exports_own_pages_are_not() {
    let mut files: Vec<(&str, &[u8])> = vec![
        ("Kilns.html", b"<p>Hot"),
        ("Kilns_files/advert.html", b"<p>Buy"),
        ("Log.md", b"Day one"),
        ("My passwords.md", b"hunter2"),
        ("Paper.pdf", b"%PDF-1.7"),
    ];
    let titles = |files: &[_]| Vec::from_iter(items(zip(files)).into_iter().map(|item| item.title));
    assert_eq!(titles(&files), ["Kilns", "Log"]);
    let chats = list(&[chatgpt("chat", &["Hello"])]);
    files.push(("conversations.json", &chats));
    assert_eq!(titles(&files), ["chat"]);
    assert_eq!(surveyed(zip(&files)).1.len(), 5);
}

#[test]
fn a_pdfs_text_becomes_a_page_and_a_failure_names_its_cause() {
    let file = |reading| json!({"retracePdf": reading}).to_string();
    let text = |text| file(json!({"type": "read", "title": "", "text": text, "cut": false}));
    let item = &items_as("Lease.pdf", text("One\n\n\n\nTwo"))[0];
    assert_eq!((&*item.title, item.text.as_deref()), ("Lease", Some("One\n\nTwo")));
    assert_eq!(read(text(" ")), Err(Problem::ScannedPdf));
    assert_eq!(read(file(json!({"type": "locked"}))), Err(Problem::LockedPdf));
}

#[test]
fn deep_nesting_loses_no_text() {
    let item = only(format!("<html>{}<script>go()</script>{PROSE}", "<div><b>".repeat(5_000)));
    assert_eq!(as_markdown(&item), PROSE);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::with_cases(256)
    })]

    #[test]
    fn any_soup_of_plain_tags_keeps_every_word_in_order(
        parts in vec("</?(p|ul|ol|li|table|tr|td|th|pre|h2|blockquote|br|dd|b)>|[é語|]|\n\n", 0..40),
    ) {
        let html = String::from_iter(parts.iter().enumerate().map(|(at, part)| format!("{part} w{at} ")));
        let text = only(format!("<html><main>start {html}")).text.unwrap();
        prop_assert!(page_text::paragraphs(&text).all(|it| !page_text::words(it).trim().is_empty()));
        let plain = page_text::plain(&text);
        let words = plain.split_whitespace().filter_map(|word| word.strip_prefix('w')?.parse().ok());
        prop_assert_eq!(Vec::<usize>::from_iter(words), Vec::from_iter(0..parts.len()));
    }
}

//! Gemini's activity, Chrome's history and bookmark files.

use super::*;

fn card(product: &str, content: &str, caption: &str) -> String {
    format!(
        r#"<div class="outer-cell mdl-cell"><div class="mdl-grid">
        <div class="header-cell"><p>{product}<br></p></div>
        <div class="content-cell">{content}</div><div class="content-cell"></div>
        <div class="content-cell caption"><b>Details:</b> {caption}</div></div></div>"#
    )
}

#[test]
fn geminis_json_and_html_give_the_same_chats() {
    let link = "https://gemini.google.com/app/00ab";
    let activity = |title, time: &str, reply, url: Option<&str>| {
        json!({"header": "Gemini Apps", "title": title, "time": format!("2026-07-03T{time}:00Z"),
            "details": [{"url": url}], "safeHtmlItem": [{"html": reply}]})
    };
    let json = list(&[
        activity("Prompted And neap?", "10:05", "<p>Weaker &amp; rarer.</p>", Some(link)),
        activity("Gave feedback: good", "10:03", "", None),
        activity("Prompted Name a cat", "10:02", "<ul><li>Miso</li></ul>", None),
        activity("Prompted Spring tide?", "10:00", "<p>Stronger.</p>", Some(link)),
    ]);
    let caption = format!(r#"<a href="{link}">{link}</a>"#);
    let exchange =
        |title, time, reply| format!("{title}<br>Jul 3, 2026, {time}:00\u{202f}PM CEST<br>{reply}");
    let cards = [
        card(
            "Gemini Apps",
            &exchange("Prompted&nbsp;And neap?", "12:05", "<p>Weaker &amp; rarer.</p>"),
            &caption,
        ),
        card("Search", &exchange("Searched for Gemini", "12:04", ""), ""),
        card(
            "Gemini Apps",
            &exchange("Prompted&nbsp;Name a cat", "12:02", "<ul><li>Miso</li></ul>"),
            "",
        ),
        card(
            "Gemini Apps",
            &exchange("Prompted&nbsp;Spring tide?", "12:00", "<p>Stronger.</p>"),
            &caption,
        ),
    ];
    let html =
        format!("<html><head><style>a>b{{}}</style></head><body>{}</body></html>", cards.concat());
    let found = items(json);
    assert_eq!(transcript(&found[0]), ["U: Name a cat", "A: - Miso"]);
    assert_eq!(
        transcript(&found[1]),
        ["U: Spring tide?", "A: Stronger.", "U: And neap?", "A: Weaker & rarer."]
    );
    assert_eq!((&*found[1].url, &*found[1].title), (link, "Spring tide?"));
    assert_eq!(items(&html), found);
    assert_eq!(read(&html[..html.len() - 200]), Err(Problem::CutOff));
}

#[test]
fn history_joins_a_pages_visits_and_drops_frames() {
    let visit = |url, title, day: i64, transition| {
        json!({"url": url, "title": title, "time_usec": (1_700_000_000 + day * 86_400) * 1_000_000,
            "page_transition": transition})
    };
    let visits = json!({"Browser History": [
        visit("https://a.test/", "New", 2, "LINK"),
        visit("https://ads.test/", "Ad", 1, "AUTO_SUBFRAME"),
        visit("chrome://newtab/", "Tab", 1, "TYPED"),
        visit("https://a.test/", "Old", 0, "TYPED"),
    ]});
    let [page] = &items(visits.to_string())[..] else { panic!("one page is expected") };
    assert_eq!((&*page.title, page.visits, page.time), ("New", Some(2), Some(1_700_172_800_000)));
    assert_eq!(page.also_seen, Some(vec![1_700_000_000_000]));
}

#[test]
fn bookmark_folders_become_tags_in_each_browsers_dialect() {
    let chrome_and_firefox = r#"<!DOCTYPE NETSCAPE-Bookmark-file-1><H1>Bookmarks</H1><DL><p>
        <DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Bar</H3><DL><p>
          <DT><H3>Sea &amp; sky</H3><DL><p>
            <DT><A ADD_DATE="1700000000" HREF="https://a.test/" ICON="data:x">Tides &lt;1&gt;</A>
            <DD>A note
          </DL><p><HR>
          <DT><A HREF="place:sort=8">Recent</A>
          <DT><A HREF="https://b.test/" ADD_DATE="1700000000000000" TAGS="x,y">B</A>
        </DL><p>
        <DT><H3>Later</H3><DL><p><DT><A HREF="https://a.test/">Again</A></DL><p></DL>"#;
    let safari = r#"<!DOCTYPE NETSCAPE-Bookmark-file-1><HTML><Title>Bookmarks</Title>
        <DT><H3 FOLDED>Favorites</H3><DL><p><DT><H3 FOLDED>Boats</H3><DL><p>
        <DT><A HREF="https://c.test/">C</A></DL><p></DL><p></HTML>"#;
    let found = [chrome_and_firefox, safari].map(items).concat();
    let line = |it: &NewItem| format!("{} {:?} {:?}", it.title, it.tags.as_ref().unwrap(), it.time);
    assert_eq!(
        found.iter().map(line).collect::<Vec<_>>(),
        [
            r#"B ["x", "y"] Some(1700000000000)"#,
            r#"Tides <1> ["Later", "Sea & sky"] Some(1700000000000)"#,
            r#"C ["Boats"] None"#,
        ]
    );
}

#[test]
fn a_note_belongs_to_the_link_above_it_and_a_folders_to_none() {
    let file = r#"<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p>
        <DT><A HREF="https://a.test/">A</A><DD>Rye &amp; <A HREF="https://x.test/">spelt</A>
          second line
        <DT><A HREF="https://b.test/">B</A>
        <DT><H3>Folder</H3><DD>About the folder<DL><p>
          <DT><A HREF="place:1">Query</A><DD>About the query
          <DT><A HREF="https://a.test/">A</A><DD>Oats
        </DL></DL><DT><A HREF="https://c.test/">C</A><DD>Last"#;
    let notes = Vec::from_iter(items(file).into_iter().map(|item| item.text.unwrap_or_default()));
    assert_eq!(notes, ["", "Rye & spelt\nsecond line\n\nOats", "Last"]);
}

#[test]
fn an_unknown_zone_takes_the_offset_that_held_here_on_that_day() {
    const JULY: i64 = 1_782_864_000_000;
    let dated = |date| card("Gemini Apps", &format!("Prompted&nbsp;{date}?<br>{date}<br>"), "");
    let file = ["1 Jul 2026, 02:00:00 XYZ", "1 Jan 2026, 01:00:00 XYZ"].map(dated).concat();
    let own = Rc::new(|at: i64| if at > JULY - 86_400_000 { 7_200_000 } else { 3_600_000 });
    let (mut import, mut records) = (Import::new("a", Cursor::new(file), own).unwrap(), Vec::new());
    while import.step(&mut records).unwrap() {}
    let [Record::Item(july), Record::Item(january)] = &records[..] else { panic!("{records:?}") };
    assert_eq!((july.time, january.time), (Some(JULY), Some(1_767_225_600_000)));
}

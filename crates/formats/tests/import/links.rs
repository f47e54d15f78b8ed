//! Read-later lists, Hister, Safari's history and the browser's own bookmarks.

use retrace_core::page_text;

use super::*;

/// Each as `url | title | tags | text`. All must be dated [`NOW`].
fn links(file: impl AsRef<[u8]>) -> Vec<String> {
    let line = |item: NewItem| {
        assert_eq!(item.time, Some(NOW), "{}", item.url);
        let (tags, text) = (item.tags.unwrap_or_default().join(","), item.text.unwrap_or_default());
        let line = format!("{} | {} | {tags} | {}", item.url, item.title, page_text::plain(&text));
        line.trim_end_matches([' ', '|']).to_owned()
    };
    items(file).into_iter().map(line).collect()
}

#[test]
fn pockets_zip_gives_links_and_highlights_and_other_tables_stay_closed() {
    let table = b"title,url,time_added,cursor,tags,status\n\
        \"Kilns,\nwood-fired\",https://a.test/1,1741944360,7,clay|fire,unread\n\
        https://a.test/2,https://a.test/2,1741944360,8,,archive\n";
    let highlights = [json!({"quote": "Fire slowly.", "created_at": NOW / 1_000})];
    let notes = list(&[json!({"url": "https://a.test/1", "highlights": highlights})]);
    let file = zip(&[
        ("part_000000.csv", table),
        ("annotations/part_000000.json", &notes),
        ("Kennwörter.csv", table),
    ]);
    let expected = [
        "https://a.test/1 | Kilns, wood-fired | clay,fire",
        "https://a.test/2",
        "https://a.test/1 |  |  | Fire slowly.",
    ];
    assert_eq!(links(&file), expected);
    assert_eq!(surveyed(file), (vec![ImportFormat::Pocket], vec!["Kennwörter.csv".into()]));
}

#[test]
fn pockets_and_instapapers_html_are_lists_and_not_pages() {
    let file = |title| {
        format!(
            "<!DOCTYPE html><html><head><title>{title}</title></head><body><h1>Unread</h1><ul>\
             <li><a href='https://a.test/1' time_added='1741944360' tags='clay,fire'>Kilns</a></ul>\
             <h1>Looms</h1><a href='https://a.test/2' time_added='1741944360'>Warp</a></body></html>"
        )
    };
    for title in ["Pocket Export", "Instapaper: Export"] {
        let expected = ["https://a.test/1 | Kilns | clay,fire", "https://a.test/2 | Warp | Looms"];
        assert_eq!(links(file(title)), expected);
        assert_eq!(read(file(title).replace("</html>", "")), Err(Problem::CutOff));
    }
    let about = "<html><title>Leaving</title><h1>Pocket Export</h1></html>";
    assert_eq!(surveyed(about).0, [ImportFormat::SavedPage]);
}

#[test]
fn instapapers_folders_are_tags_and_a_row_with_no_address_is_named() {
    let file = "URL,Title,Selection,Folder,Timestamp,Tags\n\
        https://a.test/1,Kilns,Fire slowly.,Crafts,1741944360,\"[\"\"clay, wet\"\"]\"\n\
        ,A letter,,Unread,1741944360,[]\n\
        retrace:locus/1,Not a page,,Unread,1741944360,[]\n\
        https://a.test/2,Warp,,Archive,1741944360,[]\n";
    let expected =
        ["https://a.test/1 | Kilns | Crafts,clay, wet | Fire slowly.", "https://a.test/2 | Warp"];
    assert_eq!(links(file), expected);
    let named = [
        "Row 3, “A letter”: It has no address.",
        "Row 4, “Not a page”: Its address is not that of a web page.",
    ];
    assert_eq!(skipped(file), named);
}

#[test]
fn raindrop_keeps_notes_excerpts_and_highlights() {
    let file = "id,title,note,excerpt,url,folder,tags,created,cover,highlights,favorite\n\
        1,Kilns,Mine,Theirs,https://a.test/1,Crafts / Pots,\"clay, fire\",2025-03-14T09:26:00.000Z,,\
        \"Highlight:One\n\nHighlight:Two\",false\n\
        2,Warp,,,https://a.test/2,Unsorted,,2025-03-14T09:26:00.000Z,,,true";
    let first = "https://a.test/1 | Kilns | Crafts,Pots,clay,fire | Mine\n\nTheirs\n\nOne\n\nTwo";
    assert_eq!(links(file), [first, "https://a.test/2 | Warp"]);
    assert_eq!(surveyed(file).0, [ImportFormat::Raindrop]);
}

#[test]
fn readwise_leaves_out_the_feed() {
    let file = "Title,URL,ID,Document tags,Saved date,Reading progress,Location,Seen\n\
        Kilns,https://a.test/1,1,\"['clay, wet', \"\"potter's\"\"]\",2025-03-14 09:26:00.000000+00:00,0,later,True\n\
        News,https://a.test/2,2,,2025-03-14 09:26:00+00:00,0,feed,False\n";
    assert_eq!(links(file), ["https://a.test/1 | Kilns | clay, wet,potter's"]);
}

#[test]
fn omnivores_links_take_their_text_and_highlights_in_any_order() {
    let entry = |slug: &str| {
        json!({"slug": slug, "url": format!("https://a.test/{slug}"), "title": "T", "labels": ["clay"],
            "description": "In short", "savedAt": "2025-03-14T09:26:00.000Z"})
    };
    let metadata = list(&[entry("how-to-pay-users"), entry("warp")]);
    let mut files: Vec<(&str, &[u8])> = vec![
        ("metadata_0_to_2.json", &metadata),
        ("content/how-to-pay-users.html", b"<div><h2>Wages</h2><p>Pay on time.</p></div>"),
        ("highlights/how-to-pay-users.md", b"> on time"),
        ("highlights/warp.md", b"> taut"),
    ];
    let expected = [
        "https://a.test/how-to-pay-users | T | clay | Wages\n\nPay on time.\n\non time",
        "https://a.test/warp | T | clay | In short\n\ntaut",
    ];
    for _ in 0..files.len() {
        files.rotate_left(1);
        let mut found = links(zip(&files));
        found.sort();
        assert_eq!(found, expected);
        assert_eq!(surveyed(zip(&files)), (vec![ImportFormat::Omnivore], vec![]));
    }
}

#[test]
fn hister_gives_pages_and_local_files_with_their_text() {
    let page = |url, text, html| json!({"url": url, "title": "T", "text": text, "html": html, "added": NOW / 1_000, "label": "clay"});
    let found = links(list(&[
        page("https://a.test/1", "One\nTwo", "<p>Shell"),
        page("https://a.test/2", "", "<nav>Home</nav><p>Three"),
        page("file:///notes/a.txt", "Four", ""),
    ]));
    let web = ["https://a.test/1 | T | clay | One\n\nTwo", "https://a.test/2 | T | clay | Three"];
    assert_eq!(found[..2], web);
    assert!(found[2].starts_with("retrace:file/") && found[2].ends_with("Four"), "{}", found[2]);
}

#[test]
fn safaris_zip_gives_visits_without_redirects_or_passwords() {
    let history = json!({"metadata": {"data_type": "history"}, "history": [
        {"url": "https://a.test/old", "time_usec": NOW * 1_000, "destination_url": "https://a.test/1"},
        {"url": "https://a.test/1", "title": "Kilns", "time_usec": NOW * 1_000, "visits_count": 3},
        {"url": "https://a.test/2", "time_usec": NOW * 1_000, "visit_count": 2},
    ]})
    .to_string();
    let passwords = b"Title,URL,Username,Password,Folder\nA,https://a.test/,me,secret,\n";
    let file =
        zip(&[("Safari/History.json", history.as_bytes()), ("Safari/Passwords.csv", passwords)]);
    assert_eq!(links(&file), ["https://a.test/1 | Kilns", "https://a.test/2"]);
    assert_eq!(Vec::from_iter(items(&file).iter().flat_map(|item| item.visits)), [3, 2]);
    assert_eq!(read_as("Kennwörter.csv", passwords), Err(Problem::AccountFile));
}

#[test]
fn a_browsers_bookmark_in_two_folders_is_one_item() {
    let bookmark = |url, folder| json!({"url": url, "title": "T", "added": NOW as f64 + 0.5, "folders": [folder]});
    let all = [("https://a.test/", "A"), ("javascript:go()", "A"), ("https://a.test/", "B")];
    let file = json!({"retraceBookmarks": all.map(|(url, folder)| bookmark(url, folder))});
    assert_eq!(links(file.to_string()), ["https://a.test/ | T | A,B"]);
}

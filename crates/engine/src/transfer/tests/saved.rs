//! Saved pages and lists of links, beside what the archive already holds.

use super::*;

const URL: &str = "https://a.test/kiln";

fn saved(text: &str) -> String {
    format!("<!-- saved from url=(0019){URL} --><html><title>Saved</title><h2>Kilns</h2><p>{text}")
}

fn raindrop(note: &str) -> String {
    format!("title,note,url,tags,created\nListed,{note},{URL},clay,2025-03-14T09:26:00Z\n")
}

#[test]
fn a_saved_page_never_replaces_what_was_read_however_much_longer_it_is() {
    let engine = Rig::default().open().unwrap();
    add(&engine, page("kiln", "Closed for the winter."));
    let file = saved(&"Stoke the firebox every ten minutes. ".repeat(50));
    assert_eq!(import(&engine, &file).updated, 1);
    let [page] = &contents(&engine)[..] else { panic!("not one item") };
    assert_eq!((&*page.item.title, page.text.as_deref()), ("kiln", Some("Closed for the winter.")));
    assert_eq!((page.copies.len(), found(&engine, "firebox", "words").len()), (1, 1));
    assert_eq!(import(&engine, &file).unchanged, 1);
}

#[test]
fn a_note_does_not_replace_a_saved_page_and_neither_changes_when_imported_again() {
    let files = [saved(&"Stoke the firebox. ".repeat(50)), raindrop("For the spring")];
    for order in [[0, 1], [1, 0]] {
        let engine = Rig::default().open().unwrap();
        order.iter().for_each(|&at| drop(import(&engine, &files[at])));
        let page = contents(&engine).remove(0);
        assert!(page.text.unwrap().starts_with("Kilns\n\nStoke"));
        assert_eq!((&*page.copies[0].text, &*page.item.tags[0]), ("For the spring", "clay"));
        assert_eq!(order.map(|at| import(&engine, &files[at]).unchanged), [1, 1]);
    }
}

#[test]
fn a_forgotten_file_or_link_stays_forgotten() {
    let engine = Rig::default().open().unwrap();
    for file in [
        "<html><p>A page with no address".into(),
        saved("Text"),
        raindrop("").replace("kiln", "loom"),
    ] {
        assert_eq!(import(&engine, &file).added, 1);
        ask(&engine, json!({"type": "forget", "url": contents(&engine)[0].item.url}));
        assert_eq!((import(&engine, &file).forgotten, contents(&engine).len()), (1, 0));
    }
}

//! Importing exports: twice, after forgetting, and beside live captures.

use super::*;

fn claude(chats: &[(&str, &[&str])]) -> Vec<u8> {
    let chat = |(id, texts): &(&str, &[&str])| {
        let said = ["human", "assistant"].iter().cycle().zip(*texts);
        let messages: Value =
            said.map(|(who, text)| json!({"sender": who, "text": text})).collect();
        json!({"uuid": id, "name": id, "created_at": "2026-01-05T10:00:00Z", "chat_messages": messages})
    };
    chats.iter().map(chat).collect::<Value>().to_string().into_bytes()
}

/// More visits than two batches hold.
const VISITS: u32 = 1_050;

fn history() -> Vec<u8> {
    let visit =
        |n| json!({"url": format!("https://a.test/{n}"), "title": "Otter", "time_usec": 1.7e15});
    json!({"Browser History": (0..VISITS).map(visit).collect::<Value>()}).to_string().into_bytes()
}

fn status(engine: &Engine) -> (u32, u32) {
    (engine.status().items, engine.transfer.pending())
}

#[test]
fn importing_twice_adds_nothing_and_the_forgotten_stay_forgotten() {
    let rig = Rig::default();
    let engine = rig.open().unwrap();
    let file = claude(&[("kept", &["otter"]), ("marmot", &["marmot"]), ("empty", &[])]);
    let first = import(&engine, &file);
    assert_eq!((first.stage, first.added, first.skipped), (ImportStage::Done, 2, 1));
    ask(&engine, json!({"type": "forget", "url": "https://claude.ai/chat/marmot"}));
    let before = contents(&engine);
    let second = import(&engine, &file);
    assert_eq!((second.added, second.updated, second.unchanged, second.forgotten), (0, 0, 1, 1));
    assert_eq!(contents(&engine), before);
    let rows = rig.store.rows.borrow();
    assert!(rows.values().all(|row| !String::from_utf8_lossy(row).contains("marmot")));
}

#[test]
fn forgetting_drops_the_stored_report_which_may_name_the_item() {
    let rig = Rig::default();
    let engine = rig.open().unwrap();
    import(&engine, claude(&[("a", &["otter"])]));
    assert_eq!(report(&rig.open().unwrap()).len(), 1);
    ask(&engine, json!({"type": "forget", "url": "https://claude.ai/chat/a"}));
    assert_eq!(report(&rig.open().unwrap()), []);
}

#[test]
fn an_export_and_a_live_capture_become_one_fuller_chat() {
    let engine = Rig::default().open().unwrap();
    let turn = |role, text| json!({"role": role, "text": text});
    let mut live =
        [turn("user", "Why two tides?"), turn("assistant", "Two bulges."), turn("user", "Thanks")];
    live[0]["gapBefore"] = json!(true);
    add(&engine, json!({"url": "https://claude.ai/chat/A?x=1", "title": "Tides", "turns": live}));
    let exported = ["What is a tide?", "A long wave.", "Why two tides?", "Two bulges."];
    assert_eq!(import(&engine, claude(&[("a", &exported)])).updated, 1);
    let [chat] = &contents(&engine)[..] else { panic!("one chat is expected") };
    let texts: Vec<_> = chat.turns.iter().flatten().map(|turn| turn.text.as_str()).collect();
    assert_eq!(texts, [&exported[..], &["Thanks"]].concat());
}

#[test]
fn a_bad_file_touches_nothing_and_the_next_file_is_imported() {
    let engine = Rig::default().open().unwrap();
    let history = history();
    choose(&engine, &[&history[..history.len() - 3], &claude(&[("a", &["otter"])])]).unwrap();
    assert_eq!(status(&engine), (0, 2));
    while step(&engine) {}
    assert_eq!(status(&engine), (1, 0));
    let cut = &report(&engine)[0];
    assert_eq!(cut.stage, ImportStage::Failed);
    assert!(cut.problem.as_ref().unwrap().message.contains("cut off"));
}

#[test]
fn items_are_found_as_they_arrive_and_stay_after_cancelling() {
    let engine = Rig::default().open().unwrap();
    choose(&engine, &[&history()]).unwrap();
    step(&engine);
    assert!(!found(&engine, "otter", "words").is_empty());
    ask(&engine, json!({"type": "cancelImport"}));
    assert!(!step(&engine));
    let file = &report(&engine)[0];
    assert!(file.stage == ImportStage::Cancelled && file.added < VISITS);
    assert_eq!(status(&engine), (file.added, 0));
}

#[test]
fn erasing_everything_ends_an_import() {
    let engine = Rig::default().open().unwrap();
    choose(&engine, &[&history()]).unwrap();
    step(&engine);
    ask(&engine, json!({"type": "eraseEverything"}));
    while step(&engine) {}
    assert_eq!((status(&engine), report(&engine)), ((0, 0), vec![]));
}

/// Fails each change to storage in turn, once or for good, then restarts and chooses the file again.
#[test]
fn an_import_that_fails_at_any_write_resumes_with_counts_that_add_up() {
    let source = Rig::default().open().unwrap();
    ask(&source, json!({"type": "createProject", "name": "Boats"}));
    // Each of these fills a batch by its size.
    let padded = |name| page(name, &format!("otter{}", " ".repeat(512 << 10)));
    for item in [padded("one"), padded("two"), page("three", "otter")] {
        add(&source, item);
    }
    let file = backup(&source);
    for failures in [1, u64::MAX] {
        for after in 0.. {
            let rig = Rig::default();
            let engine = rig.open().unwrap();
            add(&engine, page("older", "heron"));
            let last_to_fail = rig.faults.changes_seen() + after;
            rig.faults.fail(after, failures);
            let refused = choose(&engine, &[&file]).is_err();
            while step(&engine) {}
            if rig.faults.changes_seen() <= last_to_fail {
                assert!(after >= 5, "the import made only {after} writes");
                break;
            }
            assert!(refused || report(&engine)[0].problem.is_some(), "write {after}");
            assert_eq!(engine.transfer.pending(), 0);
            rig.faults.heal();

            let engine = rig.open().unwrap();
            let stored = report(&engine).pop().unwrap_or_default();
            assert_eq!(status(&engine), (1 + stored.added, 0));
            let resumed = import(&engine, &file);
            assert_eq!(
                (resumed.stage, resumed.added, resumed.unchanged),
                (ImportStage::Done, 3, 0)
            );
            assert_eq!(contents(&engine)[1..], contents(&source));
            assert_eq!(found(&engine, "otter heron", "words").len(), 4);
            assert_eq!(engine.archive.meta.borrow().projects.len(), 2);
        }
    }
}

#[test]
fn a_locus_file_updates_an_untouched_note_and_never_overwrites_an_edited_one() {
    let rig = Rig::default();
    let engine = rig.open().unwrap();
    let texts = || contents(&engine).into_iter().flat_map(|item| item.text).collect::<Vec<_>>();
    let id = &ask(&engine, json!({"type": "saveLocus", "title": "Plan", "text": "first"}))["id"];
    let file = ask(&engine, json!({"type": "locusFile", "id": id}));
    let edited = |text| file["text"].as_str().unwrap().replace("first", text);
    assert_eq!(import(&engine, edited("first")).added, 0);
    import(&engine, edited("elsewhere"));
    assert_eq!(texts(), ["elsewhere"]);

    rig.advance(1_000);
    ask(&engine, json!({"type": "saveLocus", "id": id, "title": "Plan", "text": "here"}));
    for _ in 0..2 {
        import(&engine, edited("elsewhere again"));
        assert_eq!(texts(), ["here", "elsewhere again"]);
    }
}

fn bookmark(attributes: &str, note: &str) -> String {
    format!(
        "<!DOCTYPE NETSCAPE-Bookmark-file-1><DL>\
         <DT><A HREF=\"https://a.test/rye\" {attributes}>Saved</A><DD>{note}</DL>"
    )
}

#[test]
fn a_bookmarks_note_is_found_and_never_replaces_the_page() {
    for page_first in [true, false] {
        let engine = Rig::default().open().unwrap();
        if !page_first {
            import(&engine, bookmark("", "older remark"));
        }
        add(&engine, page("rye", "Feed the starter"));
        import(&engine, bookmark("", "hydration"));
        assert_eq!(import(&engine, bookmark("", "hydration")).unchanged, 1);
        let [rye] = &contents(&engine)[..] else { panic!("one page is expected") };
        assert_eq!((&*rye.item.title, rye.text.as_deref()), ("rye", Some("Feed the starter")));
        assert_eq!(found(&engine, "hydration", "words").len(), 1);
    }
}

#[test]
fn a_bookmark_with_no_date_is_marked_until_it_has_one() {
    let engine = Rig::default().open().unwrap();
    import(&engine, bookmark("", ""));
    assert_eq!(contents(&engine)[0].item.notices, [retrace_protocol::Notice::Undated]);
    import(&engine, bookmark("ADD_DATE=1400000000", ""));
    let item = contents(&engine).remove(0).item;
    assert_eq!((item.notices, item.seen), (vec![], vec![1_400_000_000_000]));
}

#[test]
fn importing_again_in_another_project_copies_nothing_into_it() {
    let engine = Rig::default().open().unwrap();
    import(&engine, claude(&[("old", &["otter"])]));
    let project = ask(&engine, json!({"type": "createProject", "name": "Boats"}))["id"].clone();
    engine.archive.settings.borrow_mut().active_project = project.as_u64().unwrap() as u32;
    let again = import(&engine, claude(&[("old", &["otter"]), ("new", &["heron"])]));
    assert_eq!((again.added, again.unchanged), (1, 1));
    let projects =
        |full: &FullItem| json!(Vec::from_iter(full.item.places.iter().map(|it| it.project)));
    let filed = Vec::from_iter(contents(&engine).iter().map(projects));
    assert_eq!(filed, [json!([retrace_protocol::DEFAULT_PROJECT]), json!([project])]);
}

#[test]
fn the_pages_of_a_markdown_export_are_named_and_its_loci_imported() {
    let source = Rig::default().open().unwrap();
    add(&source, page("rye", "Feed the starter"));
    let engine = Rig::default().open().unwrap();
    for (stage, added) in [(ImportStage::Failed, 0), (ImportStage::Done, 1)] {
        let file = import(&engine, export(&source, json!({"format": "markdown"})));
        assert_eq!((file.stage, file.added, file.unread.len()), (stage, added, 1));
        assert!(file.unread[0].names[0].ends_with("rye.md"));
        assert!(file.unread[0].reason.contains("JSON export or a backup"));
        ask(&source, json!({"type": "saveLocus", "title": "Plan", "text": "first"}));
    }
}

#[test]
fn the_outside_inputs_that_were_once_misread_give_their_results() {
    let beside = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data");
    let data = std::env::var("RETRACE_DATA").unwrap_or(beside.into());
    let folder = std::path::Path::new(&data).join("failing-inputs");
    if !folder.exists() {
        return eprintln!("skipped: needs the outside data \"failing-inputs\" (RETRACE_DATA)");
    }
    for (name, turns, notices, words) in [
        ("claude-newer-blocks.json", 4, json!([]), "crampons bivvy snowshoes"),
        ("chatgpt-canvas-edit.json", 4, json!([]), "ombudsman"),
        ("chatgpt-deep-research.json", 2, json!([]), "oversized"),
        ("claude-missing-parent.json", 4, json!(["partial"]), "slowly quicker"),
        ("claude-single-chat.json", 2, json!([]), "kiln"),
        ("bookmarks-notes.html", 0, json!([]), "hydration"),
        ("gemini-dates.html", 2, json!([]), "locale"),
    ] {
        let engine = Rig::default().open().unwrap();
        let added = import(&engine, std::fs::read(folder.join(name)).unwrap()).added as usize;
        assert_eq!(added, if name == "gemini-dates.html" { 7 } else { 1 });
        for full in contents(&engine) {
            let kept = (full.turns.unwrap_or_default().len(), json!(full.item.notices));
            assert_eq!(kept, (turns, notices.clone()), "{name}");
            assert!(added == 1 || full.item.seen == [1_747_494_249_000], "{:?}", full.item);
        }
        for word in words.split(' ') {
            assert_eq!(found(&engine, word, "words").len(), added, "{word}");
        }
    }
}

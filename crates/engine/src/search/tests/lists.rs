//! What a list asks beside its hits: how many there are, and the preview of one.

use super::*;

fn pages(count: usize, text: impl Fn(usize) -> String) -> Value {
    let page = |n| json!({"url": format!("https://a.example/{n}"), "title": "", "text": text(n)});
    (0..count).map(page).collect()
}

fn ask(engine: &Engine, kind: &str, mut fields: Value) -> Value {
    fields["type"] = json!(kind);
    send(engine, fields).unwrap()
}

fn ids(hits: &Value, test: impl Fn(&Value) -> bool) -> Vec<u64> {
    let hits = hits.as_array().unwrap().iter().filter(|hit| test(hit));
    hits.map(|hit| hit.get("id").unwrap_or(hit).as_u64().unwrap()).collect()
}

fn filler(count: usize) -> String {
    String::from_iter((0..count).map(|n| format!("Filler {n} tells of nothing much at all.\n\n")))
}

#[test]
fn the_hits_on_show_and_the_rest_are_the_good_hits_of_a_whole_ranking() {
    let (.., engine) = archive(pages(260, |n| match n % 4 {
        0 | 1 => format!("Heron nests by pond {n}."),
        2 => format!("Heron.\n\n{}Nests.\n\n{}Pond.", filler(20), filler(20)),
        _ => format!("Tram timetable {n}."),
    }));
    for query in ["heron", "heron nests pond", "tram", "timetable 7", "walrus"] {
        let hits = |limit| ask(&engine, "search", json!({"query": query, "limit": limit}));
        let (first, is_good) = (&hits(30)["hits"], |hit: &Value| hit["weak"] == false);
        let more = ask(&engine, "moreHits", json!({"query": query, "shown": ids(first, |_| true)}));
        assert_eq!(more["count"], more["ids"].as_array().unwrap().len());
        let mut counted = [ids(first, is_good), ids(&more["ids"], |_| true)].concat();
        let mut good = ids(&hits(1_000)["hits"], is_good);
        counted.sort_unstable();
        good.sort_unstable();
        assert_eq!((counted, &more["capped"]), (good, &json!(false)), "{query}");
    }
}

#[test]
fn a_listing_has_no_end_and_a_ranking_says_that_it_has() {
    let (.., engine) = archive(pages(1_100, |n| format!("Heron {n}.")));
    let page = |skip| {
        let fields = json!({"query": "is:page", "limit": 1_000, "skip": skip});
        ids(&ask(&engine, "search", fields)["hits"], |_| true)
    };
    let more = |query, every| {
        ask(&engine, "moreHits", json!({"query": query, "shown": [], "everyId": every}))
    };
    let listed = [page(0), page(1_000)].concat();
    assert_eq!((listed.len(), page(u32::MAX).len()), (1_100, 0));
    assert_eq!(more("is:page", true), json!({"count": 1_100, "ids": listed, "capped": false}));
    assert_eq!(more("is:page", false)["ids"], json!(listed[..1_000]));
    let to_forget = ask(&engine, "previewForget", json!({"query": "is:page", "filter": {}}));
    assert_eq!(ids(&to_forget["candidates"], |_| true), listed);

    let ranked = more("heron", true);
    assert_eq!((&ranked["count"], &ranked["capped"]), (&json!(1_000), &json!(true)));
    let skipped = send(&engine, json!({"type": "search", "query": "heron", "skip": 1}));
    assert!(skipped.unwrap_err().message.starts_with("skip:"));
}

fn preview_of_best(engine: &Engine, query: &str) -> Value {
    let hit = &ask(engine, "search", json!({"query": query}))["hits"][0];
    ask(engine, "preview", json!({"id": hit["id"], "query": query, "passage": hit["passage"]}))
}

#[test]
fn a_hit_by_meaning_is_previewed_at_its_passage_between_its_neighbours() {
    let text = format!("𝒜 é\n\n{}{}\n\n{}", filler(90), "Car repair. ".repeat(40), filler(90));
    let (.., engine) = archive(pages(1, |_| text.clone()));
    let preview = preview_of_best(&engine, "mend automobile");
    let [part] = &preview["parts"].as_array().unwrap()[..] else { panic!("{preview}") };
    let shown = part["blocks"].to_string();
    assert!(shown.contains("Car repair") && shown.contains("Filler 89 "), "{shown}");
    assert!(!shown.contains("Filler 45 ") && part["bestAt"].as_u64() > Some(0));
    assert_eq!((&part["gapBefore"], &preview["gapAfter"]), (&json!(true), &json!(true)));

    let opening = preview_of_best(&engine, "");
    assert_eq!(opening["parts"][0]["blocks"][0]["runs"][0]["text"], "𝒜 é");
    assert_eq!(opening["parts"][0]["gapBefore"], false);
    assert_eq!(ask(&engine, "preview", json!({"id": 99}))["parts"], json!([]));
}

#[test]
fn a_chat_is_previewed_with_its_prompt_its_marks_and_its_whole_listing() {
    let line = |n| format!("    step_{n}() # {}\n", if n == 100 { "quagga" } else { "go" });
    let listing = String::from_iter((0..200).map(line));
    let reply = format!("{}```py\n{listing}```\n\n{}", filler(60), filler(60));
    let turn = |role, text: &str| json!({"role": role, "text": text});
    let turns = [turn("user", "Write it"), turn("assistant", &reply)];
    let (.., engine) =
        archive(json!([{"url": "https://claude.ai/chat/1", "title": "", "turns": turns}]));
    let parts = &preview_of_best(&engine, "quagga")["parts"];
    assert_eq!([&parts[0]["speaker"], &parts[1]["speaker"]], ["You", "Claude"]);
    let code = parts[1]["blocks"].as_array().unwrap().iter().find(|it| it["type"] == "code");
    let runs = code.unwrap()["runs"].as_array().unwrap();
    let text = String::from_iter(runs.iter().map(|run| run["text"].as_str().unwrap()));
    assert_eq!(text.trim_end(), listing.trim_end());
    assert!(runs.iter().any(|run| run["marked"] == true && run["text"] == "quagga"));
}

#[test]
fn the_context_of_hits_has_what_their_previews_show_and_no_more() {
    let text = |n| format!("{}{} {n}\n\n{}", filler(90), "Car repair. ".repeat(40), filler(90));
    let (.., engine) = archive(pages(2, text));
    let hits = &ask(&engine, "search", json!({"query": "mend automobile"}))["hits"];
    let context = ask(&engine, "hitContext", json!({"hits": hits, "query": "mend automobile"}));
    let markdown = context["markdown"].as_str().unwrap();
    let sections = Vec::from_iter(markdown.split("\n## "));
    assert_eq!((sections.len(), &context["items"]), (2, &json!(2)));
    assert!(sections.iter().all(|it| it.contains("Car repair") && !it.contains("Filler 45 ")));

    let whole = ask(&engine, "hitContext", json!({"hits": [{"id": hits[0]["id"]}, {"id": 99}]}));
    let markdown = whole["markdown"].as_str().unwrap();
    assert!(markdown.contains("Filler 45 ") && markdown.contains("(1 item left out, as not in"));
}

#[test]
fn a_site_is_counted_as_its_filter_lists_it() {
    let hosts =
        ["www.maps.example", "eu.maps.example", "a.eu.maps.example", "roadmaps.example", "maps"];
    let page = |host| json!({"url": format!("https://{host}/"), "title": "", "text": "Roads."});
    let (.., engine) = archive(hosts.map(page).into());
    let library = ask(&engine, "library", json!({}));
    let sites = library["sites"].as_array().unwrap();
    assert_eq!(sites.len(), hosts.len());
    for site in sites {
        let listed = ask(&engine, "search", json!({"query": "", "filter": {"site": site["name"]}}));
        assert_eq!(site["items"], listed["hits"].as_array().unwrap().len(), "{site}");
    }
}

//! What Ask quotes, and what it says that it left out.

use retrace_protocol::DAY;

use super::*;

const CHAT: &str = "https://claude.ai/chat/1";

fn answer(desk: &Desk, question: &str) -> String {
    desk.ask(question)["answer"].as_str().unwrap().to_owned()
}

#[test]
fn a_request_is_never_its_own_answer_and_a_reply_loses_its_pleasantries() {
    let desk = Desk::new();
    let reply = "Great question! Happy to help.\n\nYou need:\n\n- 3 eggs\n- Some milk\n\n\
        I hope this helps. Would you like a filling too?";
    desk.chat(CHAT, &["Give me the batter for Breton pancakes.", reply]);
    assert_eq!(
        answer(&desk, "the batter for Breton pancakes?"),
        "Claude: “You need:\n- 3 eggs\n- Some milk” [1]"
    );
    assert_eq!(desk.log()[0]["outcome"]["sources"][0]["passage"]["turn"], 1);
}

#[test]
fn what_the_person_settled_on_is_in_their_own_turn() {
    let desk = Desk::new();
    let turns = [
        "Which hiking tent should I get?",
        "Hiking tent time! Look at the Fjell and the Dovre.",
        "Thanks. I'll go with the Dovre.",
        "Great choice! Enjoy your hiking tent.",
    ];
    desk.chat(CHAT, &turns);
    assert_eq!(
        answer(&desk, "Which hiking tent did I pick?"),
        "You: “I'll go with the Dovre.” [1]"
    );
}

#[test]
fn a_question_for_a_figure_gets_the_sentence_that_has_one() {
    let desk = Desk::new();
    let filler = "Neighbours came out to look, and some of them brought cameras along. ".repeat(5);
    let text =
        format!("The escaped emu did run far. {filler}\n\nThe emu covered 40 miles.\n\n{filler}");
    desk.add("https://news.example/", "The escaped emu did run far", &text, 0);
    let answer = answer(&desk, "How far did the escaped emu run?");
    assert!(answer.contains("40 miles"), "{answer}");
}

#[test]
fn the_answer_is_found_far_from_the_passage_that_matches_best() {
    let desk = Desk::new();
    let filler = "Neighbours came out to look, and some of them brought cameras along. ".repeat(50);
    let text = format!(
        "The escaped emu did run far.\n\n{filler}\n\n\
        By Sept. 30 the escaped emu did run as far as 40 miles.\n\n{filler}"
    );
    desk.add("https://news.example/", "The escaped emu did run far", &text, 0);
    let answer = answer(&desk, "How far did the escaped emu run?");
    assert!(
        answer.contains("“By Sept. 30 the escaped emu did run as far as 40 miles."),
        "{answer}"
    );
}

#[test]
fn a_sentence_that_reads_as_well_as_the_best_is_quoted_too() {
    let desk = Desk::new();
    let text = "Quince paste sets in a tin overnight.\n\nMy aunt likes cheese.\n\n\
        Quince paste sets faster with lemon.";
    desk.add("https://jam.example/", "Preserves", text, 0);
    let answer = answer(&desk, "quince paste sets?");
    assert!(answer.contains("overnight") && answer.contains("lemon"), "{answer}");
    assert!(!answer.contains("cheese"), "{answer}");
}

#[test]
fn a_fact_about_the_person_is_in_their_turn_and_advice_in_the_reply() {
    let desk = Desk::new();
    let turns = ["I own three unicycles. They squeak.", "Oil the hubs of squeaking unicycles."];
    desk.chat(CHAT, &turns);
    assert!(answer(&desk, "How many unicycles do I own?").starts_with("You: “I own three"));
    assert!(answer(&desk, "Why do I own unicycles that squeak?").starts_with("Claude: “Oil"));
}

#[test]
fn a_kind_in_a_question_narrows_the_list() {
    let desk = Desk::new();
    desk.add("https://vimeo.com/1", "Tying a bowline", "", DAY);
    desk.add("https://rope.example/", "Splicing", "Tuck each strand.", DAY);
    let answer = answer(&desk, "Which videos did I watch yesterday?");
    assert!(answer.contains("bowline") && !answer.contains("Splicing"), "{answer}");
}

#[test]
fn code_stays_code_in_the_answer_and_on_the_screen() {
    let desk = Desk::new();
    let code = "for f in *.tgz; do\n    tar -xzf \"$f\"\ndone";
    let rest = "Archives of that kind are common on servers of every sort. ".repeat(15);
    desk.chat(
        CHAT,
        &[
            "Unpack every tarball",
            &format!("To unpack every tarball:\n\n```sh\n{code}\n```\n\n{rest}"),
        ],
    );
    let expected = format!("Claude: “To unpack every tarball:”\n\n```sh\n{code}\n```\n\n[1]");
    assert_eq!(answer(&desk, "unpack every tarball?"), expected);
    let shown = &desk.log()[0]["outcome"]["quotes"][0]["blocks"][1];
    assert_eq!((&shown["type"], &shown["runs"][0]["text"]), (&json!("code"), &json!(code)));
}

#[test]
fn a_model_is_told_who_said_what() {
    let desk = Desk::with_provider();
    desk.chat(CHAT, &["Batter for Breton pancakes", "Use buckwheat."]);
    desk.http.say("Buckwheat [1].");
    desk.ask("Batter for Breton pancakes?");
    let passages = &records(&desk.prompts()[0][1])[0]["passages"];
    assert_eq!(passages, &json!(["User: Batter for Breton pancakes", "Assistant: Use buckwheat."]));
}

#[test]
fn a_pronoun_does_not_hold_a_question_to_a_subject_that_it_has_left() {
    let desk = Desk::new();
    let follows = |question: &str| {
        let after = desk.ask(ABOUT_KELP)["id"].take();
        desk.send("ask", json!({"question": question, "after": after}))["sources"][0]["url"] == KELP
    };
    for question in [
        "Is it cold in Oslo?",
        "what time is it in chile",
        "Is it raining?",
        "What about sourdough starter?",
    ] {
        assert!(!follows(question), "{question}");
    }
    for question in ["How long does it last?", "Is that edible?", "And in winter?"] {
        assert!(follows(question), "{question}");
    }
}

#[test]
fn a_period_is_answered_with_its_topics_and_says_what_is_not_listed() {
    let desk = Desk::new();
    let add =
        |n: usize, title: &str| desk.add(&format!("https://s{n}.example/"), title, "", 4 * DAY);
    let titles = [
        "Rust work stealing",
        "Rust traits",
        "Flats in New York",
        "New York rents",
        "All-new vans",
        "New shoes",
    ];
    titles.iter().enumerate().for_each(|(n, title)| add(n, title));
    add(6, "Tides [2]");
    let reply = desk.ask("What was I working on in the last week?");
    let text = reply["answer"].as_str().unwrap();
    assert!(text.contains("**Rust (2)**") && text.contains("**New York (2)**"), "{text}");
    assert_eq!(links(&desk.log()[0]["outcome"]["blocks"]).len(), 9);
    assert!(!text.contains("This lists"));

    (7..60).for_each(|n| add(n, &format!("Otters, part {n}")));
    let text = answer(&desk, "What did I read in the last week?");
    assert!(text.starts_with("**Otters (53)**") && text.contains(" of 62 items."), "{text}");
    desk.send("forget", json!({"url": "https://s0.example/"}));
    assert!(!desk.stores("stealing"));
}

#[test]
fn an_answer_or_a_summary_says_what_did_not_reach_it() {
    let desk = Desk::new();
    desk.adopt(
        json!({"chat": {"provider": "compatible", "model": "m", "server": "http://m.test/v1"}}),
    );
    for n in 0..15 {
        let text = String::from_iter((0..20).map(|m| format!("Otters dive at rock r{n}x{m}. ")));
        desk.add(&format!("https://otters.example/{n}"), "Otters dive", &text, 0);
    }
    desk.http.say("Otters [1].");
    let summary = desk.send("summarise", json!({"title": "All", "filter": {}, "prose": true}));
    let sent = records(&desk.prompts()[0][1]).len();
    let note = format!("This covers {sent} of 17 items.");
    assert!(sent < 17 && summary["outcome"]["text"].as_str().unwrap().contains(&note));

    desk.http.say("They dive [1].");
    let reply = desk.ask("What did I read about otters dive?");
    assert_eq!(reply["answer"], "They dive [1].");
    assert!(reply["note"].as_str().unwrap().starts_with("More items match"));
}

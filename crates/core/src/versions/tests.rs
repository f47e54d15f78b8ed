//! When text becomes a dated copy, and what removing a visit leaves.

use retrace_protocol::Role;

use super::*;
use crate::exclusion::Span;

fn article(topic: &str) -> String {
    let paragraph =
        |part| format!("The {part} of a long story about the {topic}. {}", topic.repeat(20));
    ["start", "middle", "turn", "end"].map(paragraph).join("\n\n")
}

fn visit(versions: &mut Versions, time: Time, title: &str, text: &str) {
    versions.take_page(&PageReading { title, text, rewritten: &[], opened_at: time, now: time });
}

#[test]
fn a_wall_becomes_a_copy_and_a_rewritten_page_the_main_text() {
    let mut versions = Versions::default();
    visit(&mut versions, 10, "Herons", &article("heron"));
    visit(&mut versions, 20, "Subscribe", "Pay to read on.");
    assert_eq!((versions.main.title.as_str(), &versions.main.text), ("Herons", &article("heron")));
    visit(&mut versions, 30, "Otters", &article("otter"));
    assert_eq!(versions.main.title, "Otters");
    assert_eq!(Vec::from_iter(versions.copies.iter().map(Version::time)), [20, 10]);
}

#[test]
fn many_walls_never_push_the_article_out() {
    let mut versions = Versions::default();
    visit(&mut versions, 1, "", &article("heron"));
    visit(&mut versions, 2, "", &article("otter"));
    for time in 3..40 {
        visit(&mut versions, time, "", &format!("Offer {}", "x".repeat(time as usize)));
    }
    assert!(versions.copies.len() <= MAX_COPIES);
    assert!(versions.copies.iter().any(|copy| copy.text == article("heron")));
}

#[test]
fn removing_a_visit_gives_back_the_page_as_it_was() {
    let edited = article("heron").replace("middle", "centre");
    for later in
        [article("otter"), edited, article("heron") + "\n\nA postscript.", article("heron")]
    {
        let mut versions = Versions::default();
        visit(&mut versions, 10, "Title", &article("heron"));
        let before = versions.clone();
        visit(&mut versions, 20, "Title", &later);
        versions.remove(&[Span { from: 15, until: 25 }], &[10], false);
        assert_eq!(versions, before, "{later}");
    }
}

#[test]
fn text_read_again_later_outlives_its_first_visit() {
    let mut versions = Versions::default();
    for time in [10, 20] {
        visit(&mut versions, time, "Title", &article("heron"));
    }
    versions.remove(&[Span::at(10)], &[20], false);
    assert_eq!((versions.main.text, versions.main.read[0]), (article("heron"), Read::at(20)));
}

#[test]
fn a_branch_that_a_chat_leaves_becomes_a_copy_until_it_is_back() {
    let chat = |reply: &str| vec![Turn::new(Role::User, "Why?"), Turn::new(Role::Assistant, reply)];
    let mut versions = Versions::default();
    for (time, reply) in [(10, "Because of"), (11, "Because of tides."), (20, "Nobody knows.")] {
        versions.take_turns(chat(reply), &Version::new("", "".into(), chat(reply), Read::at(time)));
    }
    assert_eq!(
        Vec::from_iter(versions.copies.iter().flat_map(Version::parts)),
        ["Because of tides."]
    );
    assert_eq!(versions.main.read, [Read::at(10), Read::at(20)]);
}

#[test]
fn absorbing_keeps_both_in_either_order_and_a_repeat_changes_nothing() {
    let [mut old, mut new] = [(); 2].map(|()| Versions::default());
    visit(&mut old, 10, "Herons", &article("heron"));
    visit(&mut new, 20, "Otters", &article("otter"));
    let (mut one, mut other) = (old.clone(), new.clone());
    one.absorb(new.clone());
    other.absorb(old.clone());
    assert_eq!((&one, one.copies.len()), (&other, 1));
    other.absorb(old);
    other.absorb(new);
    assert_eq!(one, other);
}

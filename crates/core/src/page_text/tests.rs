//! Forms survive being stored, change no word, and make the right sections.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrace_protocol::paragraph::{ListEntry, Owner, Shape};

use super::*;

fn any_form() -> impl Strategy<Value = Form> {
    let row = (any::<[bool; 2]>(), prop::collection::vec(0..4u32, 0..4));
    let shape = prop_oneof![
        (1..=6u32).prop_map(|level| Shape::Heading { level }),
        Just(Shape::Quote),
        proptest::option::of(1..u32::MAX).prop_map(|parent| Shape::Byline { parent }),
        any::<bool>().prop_map(|continues| Shape::Code { continues }),
        row.prop_map(|([continues, header], cells)| Shape::Row { continues, header, cells }),
    ];
    let entry = any::<Option<u32>>().prop_map(|number| ListEntry { number });
    let owner = prop_oneof![
        any::<u32>().prop_map(|id| Owner::Post { id }),
        any::<u32>().prop_map(|number| Owner::NumberedPost { number }),
        any::<u32>().prop_map(|second| Owner::Moment { second }),
    ];
    (0..4u32, prop::option::of(entry), prop::option::of(shape), prop::option::of(owner)).prop_map(
        |(depth, entry, shape, owner)| Form { secondary: false, depth, entry, shape, owner },
    )
}

fn letters(sections: &[Section]) -> String {
    let of_one = |section: &Section| match &section.content {
        Content::Paragraph(text)
        | Content::Heading(_, text)
        | Content::Quote(text)
        | Content::Byline(text)
        | Content::Chapter(_, text) => (*text).to_owned(),
        Content::Code(text) | Content::Speech(_, text) => text.clone(),
        Content::Post(_, sections) => letters(sections),
        Content::Table(rows) => rows.concat().concat(),
        Content::List(_, entries) => entries.iter().map(|entry| letters(entry)).collect(),
    };
    sections.iter().map(of_one).collect::<String>().replace(|c: char| !c.is_alphabetic(), "")
}

#[test]
fn a_listing_a_table_and_a_list_are_each_one_section() {
    let shaped = |shape| Form { shape: Some(shape), ..Form::default() };
    let entry =
        |depth, number| Form { depth, entry: Some(ListEntry { number }), ..Form::default() };
    let forms = [
        shaped(Shape::Code { continues: false }),
        shaped(Shape::Code { continues: true }),
        shaped(Shape::Row { continues: false, header: true, cells: vec![0, 1] }),
        shaped(Shape::Row { continues: true, header: false, cells: vec![1, 2] }),
        entry(1, Some(4)),
        entry(2, None),
        entry(1, Some(5)),
    ];
    let text = marked("a()\n\n\nb()\n\nType\n\nid | int | str\n\nfour\n\ninner\n\nfive", &forms);
    let contents = Vec::from_iter(sections(&text).0.into_iter().map(|it| it.content));
    assert_eq!(contents[0], Content::Code("a()\n\n\nb()".into()));
    assert_eq!(contents[1], Content::Table(vec![vec!["", "Type"], vec!["id", "int | str"]]));
    let [_, _, Content::List(Some(4), entries)] = &contents[..] else { panic!("{contents:?}") };
    assert_eq!(Vec::from_iter(entries.iter().map(|it| letters(it))), ["fourinner", "five"]);
}

#[test]
fn a_page_cannot_write_marks_of_its_own() {
    assert_eq!(marked("a\n\n\u{fdd0}b", &[]), "a\n\n\u{fffd}b");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(128) })]

    #[test]
    fn forms_come_back_and_change_no_word_or_cut(
        parts in prop::collection::vec(("[a-c图][a-c图 .|]{0,300}", any_form()), 1..12),
        main_count in 0..12usize,
    ) {
        let (texts, mut given): (Vec<String>, Vec<Form>) = parts.into_iter().unzip();
        given.iter_mut().skip(main_count).for_each(|form| form.secondary = true);
        let text = texts.join(BREAK);
        let stored = marked(&text, &given);
        prop_assert_eq!(&*plain(&stored), &text);
        prop_assert_eq!(&*plain_main(&stored), texts[..main_count.min(texts.len())].join(BREAK));
        prop_assert!(forms(&stored) == given || given.iter().all(|it| *it == Form::default()));
        let ours = cut(&stored).into_iter().map(|range| plain(&stored[range]).into_owned());
        prop_assert!(ours.eq(passages::cut(&text).into_iter().map(|range| text[range].to_owned())));
    }

    #[test]
    fn no_marks_however_damaged_lose_a_letter(text in "([\u{fdd1}-\u{fde3}]{0,6}[a-c|]{0,5}\n\n){0,12}") {
        let expected = text.replace(|c: char| !c.is_ascii_alphabetic(), "");
        prop_assert_eq!(letters(&sections(&text).0), expected);
    }
}

//! When the bundled model changes, and what searches get meanwhile.

use retrace_protocol::search::Search;

use super::*;
use crate::embedding::{ENGLISH, MULTILINGUAL};

const GERMAN: &str = "Die Fähre fährt bei starkem Wind nicht, und der Bus braucht für die Strecke \
    an der Küste zwei Stunden länger, weil er in jedem Dorf hält und auf den Zug wartet.";
const FOREIGN_QUERIES: [&str; 3] = ["где живёт цапля", "Wie hoch ist der Berg?", "图书馆几点开门"];

/// The multilingual model knows that a `Reiher` is a heron.
fn bilingual(english_items: usize) -> Queue {
    let (name, synonyms) = (MULTILINGUAL.name.into(), vec![vec!["heron", "reiher"]]);
    let multilingual = Some(Rc::new(WordHashEmbedder { name, synonyms, ..Default::default() }));
    let model = Rc::new(WordHashEmbedder { multilingual, ..Default::default() });
    let rig = Rig { embedder: model.clone(), ..Rig::default() };
    let queue = Queue { engine: rig.open().unwrap(), rig, model };
    queue.add("heron", 1, 0);
    (1..english_items).for_each(|n| queue.add(&format!("otter{n}"), 1, 0));
    queue.embedded();
    queue
}

impl Queue {
    fn settled_model(&self) -> String {
        self.rig.settle(&self.engine);
        assert_eq!(self.pending(), 0);
        self.engine.embedding.vector_model().unwrap().name
    }

    fn set_languages(&self, languages: &str) {
        self.send(json!({"type": "configure", "settings": {"languages": languages}}));
    }

    fn restart(&mut self) {
        self.engine = self.rig.open().unwrap();
        self.send(json!({"type": "adopt", "settings": {}, "keys": {}}));
    }

    fn add_german(&self, numbers: std::ops::Range<usize>) {
        let page = |n| json!({"url": format!("https://de.example/{n}"), "title": format!("Fähre {n}"), "text": GERMAN});
        self.send(json!({"type": "add", "items": Vec::from_iter(numbers.map(page))}));
    }

    fn search(&self, query: &str) {
        self.send(json!({"type": "search", "query": query}));
    }
}

#[test]
fn the_old_vectors_serve_until_the_new_are_ready_in_both_directions() {
    let queue = bilingual(3);
    for (languages, card) in [("all", MULTILINGUAL), ("english", ENGLISH)] {
        queue.set_languages(languages);
        assert_eq!(queue.pending(), 3);
        assert_eq!(queue.found_by_meaning("heron"), "https://heron.example/");
        assert_eq!(queue.settled_model(), card.name);
        let found = queue.send(json!({"type": "search", "query": "reiher"}));
        assert_eq!(found["hits"][0].is_null(), card.is_english_only);
    }
}

#[test]
fn a_few_items_in_a_hundred_change_the_model_and_forgetting_them_changes_it_back() {
    let mut queue = bilingual(100);
    queue.add_german(0..1);
    assert_eq!(queue.settled_model(), ENGLISH.name);
    queue.embedded();
    queue.add_german(1..4);
    assert_eq!(queue.settled_model(), MULTILINGUAL.name);
    assert_eq!(queue.embedded(), [""; 0], "the English model was spared them");
    queue.restart();
    assert_eq!((queue.pending(), queue.settled_model()), (0, MULTILINGUAL.name.into()));
    for n in 0..4 {
        queue.send(json!({"type": "forget", "url": format!("https://de.example/{n}")}));
    }
    assert_eq!(queue.settled_model(), ENGLISH.name);
}

#[test]
fn three_searches_change_the_model_across_restarts_but_one_that_is_typed_slowly_does_not() {
    let mut queue = bilingual(3);
    let typed = FOREIGN_QUERIES[0];
    typed.char_indices().for_each(|(at, _)| queue.search(&typed[..at]));
    for query in &FOREIGN_QUERIES[1..] {
        assert_eq!(queue.settled_model(), ENGLISH.name);
        queue.restart();
        queue.search(query);
    }
    assert_eq!(queue.pending(), 3);
    assert_eq!(queue.settled_model(), MULTILINGUAL.name);
}

#[test]
fn a_rare_search_in_another_language_changes_nothing() {
    let queue = bilingual(3);
    for query in FOREIGN_QUERIES {
        queue.search(query);
        ('a'..='l').for_each(|letter| queue.search(&format!("{letter} heron")));
    }
    assert_eq!(queue.settled_model(), ENGLISH.name);
}

#[test]
fn the_browsers_languages_choose_unless_the_setting_does() {
    for (tags, card) in [(["en-GB", "en"], ENGLISH), (["en-US", "pt-BR"], MULTILINGUAL)] {
        let mut queue = bilingual(3);
        queue.rig.host.languages.replace(tags.map(String::from).into());
        queue.restart();
        assert_eq!(queue.settled_model(), card.name);
        queue.set_languages("english");
        queue.add_german(0..9);
        FOREIGN_QUERIES.into_iter().for_each(|query| queue.search(query));
        assert_eq!(queue.settled_model(), ENGLISH.name);
    }
}

#[test]
fn the_second_pass_leaves_a_hit_in_another_language_where_it_was() {
    let queue = bilingual(1);
    queue.set_languages("all");
    let page = |name: &str, text: &str| json!({"url": format!("https://{name}.example/"), "title": "", "text": text});
    let german = format!("Reiher Reiher Reiher Reiher Reiher Reiher Reiher. {GERMAN}");
    let items =
        [page("de", &german), page("en", "Stones weigh more than most things do in a pond")];
    queue.send(json!({"type": "add", "items": items}));
    queue.settled_model();
    let hits = |mode| {
        let found = queue.send(json!({"type": "search", "query": "heron pond", "mode": mode}));
        found["hits"].as_array().unwrap().clone()
    };
    let place = |hits: &[Value]| hits.iter().position(|hit| hit["url"] == "https://de.example/");
    let (first, deeper) = (hits("auto"), hits("thorough"));
    assert!(place(&first).unwrap() < first.len() - 1, "there is a hit to overtake it");
    assert_eq!(place(&deeper), place(&first));
    assert!(deeper.is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64()));
    assert_ne!(deeper[0]["score"], first[0]["score"]);
}

#[test]
fn a_hit_in_another_language_gains_only_when_the_querys_language_is_known() {
    let queue = bilingual(1);
    queue.set_languages("all");
    let russian = json!({"url": "https://ru.example/", "title": "", "text": "Серая цапля: Reiher"});
    queue.send(json!({"type": "add", "items": [russian]}));
    queue.settled_model();
    let across = |query: &str| {
        let search = Search { query: query.into(), ..Search::default() };
        let found = futures::executor::block_on(queue.engine.searcher.retrieve(&search)).unwrap();
        let across = found.found.into_iter().filter(|it| it.evidence.is_across_languages);
        Vec::from_iter(across.map(|it| it.item.site))
    };
    assert_eq!(across("where is the heron"), ["ru.example"]);
    assert_eq!(across("heron"), ["ru.example"], "an English hit has its words");
    assert_eq!(across("где цапля reiher"), ["heron.example"]);
    assert_eq!(across("heron qux quux"), [""; 0]);
}

#[test]
fn vectors_are_exported_only_under_their_own_models_name() {
    let queue = bilingual(1);
    let (embedding, id) = (&queue.engine.embedding, 1);
    let english = embedding.vector_model().unwrap();
    assert!(!embedding.export_vectors(&english, id).unwrap().is_empty());
    queue.set_languages("all");
    queue.settled_model();
    assert!(embedding.export_vectors(&english, id).unwrap().is_empty());

    let multilingual = embedding.vector_model().unwrap();
    let (rows, other) = (embedding.export_vectors(&multilingual, id).unwrap(), bilingual(1));
    assert!(other.engine.embedding.import_vectors(&multilingual, id, &rows).unwrap());
    assert_eq!((other.pending(), other.settled_model()), (0, multilingual.name));
}

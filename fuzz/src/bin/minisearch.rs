//! MiniSearch JSON that loads can be searched, changed and saved.

#![no_main]

use retrace_core::index::minisearch::{Config, MiniSearch};
use serde_json::{from_value, json};

fn config() -> Config {
    from_value(json!({"fields": ["title", "text"]})).unwrap()
}

libfuzzer_sys::fuzz_target!(|saved: &str| {
    let Ok((mut index, _)) = MiniSearch::load(saved, config()) else { return };
    let query = from_value(json!({"text": "grey hero"})).unwrap();
    let options = from_value(json!({"prefix": true, "fuzzy": 0.3})).unwrap();
    index.search(&query, &options).unwrap();
    index.suggest(&query, &options).unwrap();
    index.add(&[Some("Grey seal"), None]).ok();
    index.discard(0);
    index.vacuum().unwrap();
    index.search(&query, &options).unwrap();
    index.to_json().unwrap();
});

//! Finds the item that the engine dies on, so that it cannot do so at every start.
//!
//! A panic or a trap ends the module, so what is in hand is noted in a file beforehand. That is
//! once a batch until a death, and then once an item. Being killed looks the same, so an item is
//! blamed only for two more deaths in a row.

use std::rc::Rc;

use retrace_core::files::Files;
use retrace_protocol::{ItemId, Result};

const FILE_NAME: &str = "in-hand";
const NOTHING: ItemId = 0;
const A_BATCH: ItemId = ItemId::MAX;
const DEATHS_TO_BLAME: u32 = 2;

pub struct CrashGuard {
    files: Rc<dyn Files>,
    /// What the last life died on, and how many in a row have.
    died_on: ItemId,
    deaths: u32,
}

/// Each number is followed by its complement, so that a damaged file blames nothing.
fn to_bytes(id: ItemId, deaths: u32) -> Vec<u8> {
    [id, !id, deaths, !deaths].map(u32::to_le_bytes).concat()
}

impl CrashGuard {
    pub fn open(files: Rc<dyn Files>) -> Self {
        let bytes = files.open(FILE_NAME).and_then(|file| file.read_all().ok()).unwrap_or_default();
        let number = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let noted = number(0).zip(number(8)).filter(|&(id, deaths)| to_bytes(id, deaths) == bytes);
        let (died_on, deaths) = noted.unwrap_or((NOTHING, 0));
        Self { files, died_on, deaths }
    }

    pub fn culprit(&self) -> Option<ItemId> {
        (self.deaths >= DEATHS_TO_BLAME).then_some(self.died_on)
    }

    /// For work on stored items that every start would repeat.
    pub fn each<T>(
        &self,
        items: impl IntoIterator<Item = (ItemId, T)>,
        mut work: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        self.note(A_BATCH, 0);
        let outcome = items.into_iter().try_for_each(|(id, item)| {
            if self.died_on != NOTHING {
                let is_suspect = id == self.died_on && self.culprit().is_none();
                self.note(id, if is_suspect { self.deaths + 1 } else { 1 });
            }
            work(item)
        });
        self.clear();
        outcome
    }

    pub fn clear(&self) {
        self.note(NOTHING, 0);
    }

    /// It needs no flush, since the system outlives the engine. Work goes on if it cannot be written.
    fn note(&self, id: ItemId, deaths: u32) {
        let file = self.files.open(FILE_NAME).or_else(|| self.files.create(FILE_NAME).ok());
        let _unguarded = file.map(|file| file.write_at(0, &to_bytes(id, deaths)));
    }
}

#[cfg(test)]
pub mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use serde_json::{Value, json};

    use crate::testing::{Rig, send};

    /// In tests, indexing this text panics.
    pub const PANICS: &str = "A river that no engine survives.";

    #[test]
    fn an_item_that_kills_the_engine_is_quarantined_with_its_text() {
        let rig = Rig::default();
        let ask = |message: Value| send(&rig.open().unwrap(), message).unwrap();
        let dies = |work: &dyn Fn()| catch_unwind(AssertUnwindSafe(work)).is_err();
        let page = |name, text| json!({"url": format!("https://a.test/{name}"), "title": name, "text": text});
        let found =
            || ask(json!({"type": "search", "query": "river", "mode": "words"}))["hits"].clone();

        let items = [page("a", "A river."), page("b", PANICS), page("c", "The river.")];
        assert!(dies(&|| drop(ask(json!({"type": "add", "items": items})))));
        let deaths = (0..10).take_while(|_| dies(&|| rig.settle(&rig.open().unwrap())));
        assert_eq!(deaths.count(), 3);
        assert_eq!(found().as_array().unwrap().len(), 2);
        assert_eq!(ask(json!({"type": "status"}))["damagedItems"][0]["title"], "b");
        assert_eq!(ask(json!({"type": "get", "url": "https://a.test/b"}))["text"], PANICS);

        ask(json!({"type": "add", "items": [page("b", "A kinder river.")]}));
        assert_eq!(found().as_array().unwrap().len(), 3);
        assert_eq!(ask(json!({"type": "status"}))["damaged"], 0);
    }
}

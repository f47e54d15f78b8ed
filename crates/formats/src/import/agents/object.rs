//! A JSON object whose fields are read only when asked for. Agents change their records often, so
//! a field of an unexpected type is one that is absent.

use std::collections::HashMap;

use retrace_protocol::Time;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::import::fields::{Moment, Text};

#[derive(Default)]
pub struct Object<'a>(HashMap<String, &'a RawValue>);

impl<'a> Object<'a> {
    pub fn parse(json: &'a str) -> Option<Self> {
        serde_json::from_str(json).ok().map(Self)
    }

    fn get<T: Deserialize<'a>>(&self, name: &str) -> Option<T> {
        let value: &'a RawValue = self.0.get(name)?;
        serde_json::from_str(value.get()).ok()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|value| value.get() != "null")
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.get(name) == Some(true)
    }

    pub fn text(&self, name: &str) -> String {
        self.get::<Text>(name).unwrap_or_default().0
    }

    pub fn time(&self) -> Option<Time> {
        self.get::<Moment>("timestamp")?.0
    }

    pub fn object(&self, name: &str) -> Self {
        Self(self.get(name).unwrap_or_default())
    }

    pub fn objects(&self, name: &str) -> impl Iterator<Item = Self> + use<'a> {
        let list: Vec<&'a RawValue> = self.get(name).unwrap_or_default();
        list.into_iter().filter_map(|value| Self::parse(value.get()))
    }

    /// A field that is a string, or else the text blocks in a list.
    pub fn texts(&self, name: &str) -> Vec<String> {
        let is_said = |block: &Self| {
            matches!(&*block.text("type"), "" | "text" | "Text") && !block.is_true("thought")
        };
        let blocks = self.objects(name).filter(is_said).map(|block| block.text("text"));
        [self.text(name)].into_iter().chain(blocks).filter(|text| !text.is_empty()).collect()
    }
}

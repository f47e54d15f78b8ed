//! Tags. They are compared without case, and exist for as long as an item has them.

use retrace_protocol::Result;
use retrace_protocol::library::TagItems;
use retrace_protocol::undo::Done;
use rustc_hash::FxHashMap;

use super::Organiser;
use super::{Edit, free_name};
use crate::archive::Stored;
use crate::archive::{add_tag, same_name};

/// A tag in use keeps its spelling, so that "Later" and "later" do not become two.
fn spelt(field: &str, typed: &str, in_use: &FxHashMap<String, String>) -> Result<String> {
    let tag = free_name(field, typed, std::iter::empty())?;
    Ok(in_use.get(&tag.to_lowercase()).cloned().unwrap_or(tag))
}

impl Organiser {
    /// By lower-case name.
    fn tag_spellings(&self) -> FxHashMap<String, String> {
        self.overview(None)
            .tags
            .into_iter()
            .map(|tag| (tag.name.to_lowercase(), tag.name))
            .collect()
    }

    pub(super) async fn tag_items(&self, TagItems { ids, add, remove }: TagItems) -> Result<Done> {
        let mut transaction = self.undo.begin_in_steps().await;
        let in_use = self.tag_spellings();
        let add = add.iter().map(|tag| spelt("add", tag, &in_use)).collect::<Result<Vec<_>>>()?;
        let change = |stored: &mut Stored| {
            stored.item.tags.retain(|own| !remove.iter().any(|tag| same_name(own, tag)));
            add.iter().for_each(|tag| add_tag(&mut stored.item.tags, tag));
        };
        let count = self.relabel(&mut transaction, &ids, Edit::OfItems, change).await?;
        self.undo.commit(transaction, count).await
    }

    pub(super) async fn replace_tag(&self, from: &str, to: Option<&str>) -> Result<Done> {
        let mut transaction = self.archive.begin().await;
        let mut in_use = self.tag_spellings();
        in_use.remove(&from.to_lowercase());
        let to = to.map(|to| spelt("to", to, &in_use)).transpose()?;
        let edit = if to.is_some() { Edit::OfItems } else { Edit::OfLabel };
        let is_old = |tag: &u32| same_name(self.archive.catalog.borrow().tag_name(*tag), from);
        let tagged = self.archive.ids_where(|entry| entry.tags.iter().any(is_old));
        let change = |stored: &mut Stored| {
            stored.item.tags.retain(|own| !same_name(own, from));
            to.iter().for_each(|to| add_tag(&mut stored.item.tags, to));
        };
        let count = self.relabel(&mut transaction, &tagged, edit, change).await?;
        self.undo.commit(transaction, count).await
    }
}

use retrace_protocol::Result;
use retrace_protocol::library::TagItems;

use super::{free_name, same_name};
use crate::Engine;

pub fn add_tag(tags: &mut Vec<String>, tag: &str) {
    if !tags.iter().any(|own| same_name(own, tag)) {
        tags.push(tag.to_owned());
    }
}

impl Engine {
    /// A tag in use keeps its spelling, so that "Later" and "later" do not become two.
    fn tag_spelling(&self, field: &str, typed: &str, except: &str) -> Result<String> {
        let tag = free_name(field, typed, std::iter::empty())?;
        let mut in_use = self.overview(None).tags.into_iter().map(|known| known.name);
        Ok(in_use.find(|known| same_name(known, &tag) && !same_name(known, except)).unwrap_or(tag))
    }

    pub(super) async fn tag_items(&self, TagItems { ids, add, remove }: TagItems) -> Result<()> {
        let mut transaction = self.begin().await;
        let add =
            add.iter().map(|tag| self.tag_spelling("add", tag, "")).collect::<Result<Vec<_>>>()?;
        self.edit(&mut transaction, &ids, |stored| {
            stored.item.tags.retain(|own| !remove.iter().any(|tag| same_name(own, tag)));
            add.iter().for_each(|tag| add_tag(&mut stored.item.tags, tag));
        })
        .await?;
        transaction.commit().await
    }

    pub(super) async fn replace_tag(&self, from: &str, to: Option<&str>) -> Result<()> {
        let mut transaction = self.begin().await;
        let to = to.map(|to| self.tag_spelling("to", to, from)).transpose()?;
        let is_old = |tag: &u32| same_name(self.catalog.borrow().tag_name(*tag), from);
        let tagged = self.ids_where(|entry| entry.tags.iter().any(is_old));
        self.edit(&mut transaction, &tagged, |stored| {
            stored.item.tags.retain(|own| !same_name(own, from));
            to.iter().for_each(|to| add_tag(&mut stored.item.tags, to));
        })
        .await?;
        transaction.commit().await
    }
}

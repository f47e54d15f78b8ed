//! Organising items: projects, rooms, tags and loci.

mod highlights;
mod loci;
mod overview;
mod projects;
mod recent;
mod rooms;
mod tags;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use retrace_protocol::library::{LibraryRequest, MAX_NAME_CHARS};
use retrace_protocol::{Error, ItemId, Result};

pub(crate) use self::loci::locus_url;
pub(crate) use self::recent::RecentWriter;
use crate::archive::Archive;
use crate::archive::{Stored, Transaction, distinct, same_name};
use crate::ingest::Ingest;
use crate::ingest::tidy_name;
use crate::reply::{Reply, answer};
use crate::undo::UndoBuffer;

#[derive(Clone, Copy, PartialEq)]
enum Edit {
    OfItems,
    /// A tag, room or project is deleted. That is not stamped on its items, so that a backup which
    /// brings it back fills it again.
    OfLabel,
}

pub(crate) struct Organiser {
    archive: Rc<Archive>,
    ingest: Rc<Ingest>,
    undo: Rc<UndoBuffer>,
}

impl Organiser {
    pub(crate) fn new(archive: &Rc<Archive>, ingest: &Rc<Ingest>, undo: &Rc<UndoBuffer>) -> Self {
        Self { archive: archive.clone(), ingest: ingest.clone(), undo: undo.clone() }
    }

    pub(crate) async fn handle(&self, request: LibraryRequest) -> Result<Reply> {
        use LibraryRequest::*;
        match request {
            GetLibrary(call) => answer(call, async |call| Ok(self.overview(call.project))).await,
            CreateProject(call) => answer(call, async |call| self.create_project(call).await).await,
            RenameProject(call) => answer(call, async |call| self.rename_project(call).await).await,
            DeleteProject(call) => answer(call, async |call| self.delete_project(call).await).await,
            PlaceItems(call) => answer(call, async |call| self.place_items(call).await).await,
            CreateRoom(call) => answer(call, async |call| self.create_room(call).await).await,
            RenameRoom(call) => answer(call, async |call| self.rename_room(call).await).await,
            DeleteRoom(call) => answer(call, async |call| self.delete_room(call.id).await).await,
            AssignRoom(call) => answer(call, async |call| self.assign_room(call).await).await,
            TagItems(call) => answer(call, async |call| self.tag_items(call).await).await,
            RenameTag(call) => {
                answer(call, async |call| self.replace_tag(&call.from, Some(&call.to)).await).await
            }
            DeleteTag(call) => {
                answer(call, async |call| self.replace_tag(&call.name, None).await).await
            }
            Crystallise(call) => answer(call, async |call| self.crystallise(call).await).await,
            SaveLocus(call) => answer(call, async |call| self.save_locus(call).await).await,
            SaveHighlight(call) => answer(call, async |call| self.save_highlight(call).await).await,
            NotesOn(call) => answer(call, async |call| self.notes_on(call.id).await).await,
            GetLocusFile(call) => answer(call, async |call| self.locus_file(call.id).await).await,
        }
    }

    /// Changes these items' tags or places, and counts those in view that it changed.
    async fn relabel(
        &self,
        transaction: &mut Transaction<'_>,
        ids: &[ItemId],
        edit: Edit,
        change: impl Fn(&mut Stored),
    ) -> Result<u32> {
        let mut changed = 0;
        for ids in transaction.steps_of(distinct(ids), |&id| id) {
            transaction.commit_so_far().await?;
            for mut stored in self.archive.stored(&ids).await? {
                self.archive.give_way().await;
                let before = stored.clone();
                change(&mut stored);
                if stored != before {
                    if edit == Edit::OfItems {
                        stored.stamp_labels(&before, transaction.meta.stamp(self.archive.now()));
                    }
                    stored.touched_at = self.archive.now();
                    changed += u32::from(stored.trashed.is_none());
                    transaction.put(stored, None);
                }
            }
        }
        Ok(changed)
    }
}

fn free_name<'a>(
    field: &str,
    typed: &str,
    mut taken: impl Iterator<Item = &'a str>,
) -> Result<String> {
    if Vec::from_iter(typed.split_whitespace()).join(" ").chars().count() > MAX_NAME_CHARS {
        return Err(Error::bad_field(field, format!("at most {MAX_NAME_CHARS} characters")));
    }
    let name = tidy_name(typed);
    if name.is_empty() {
        return Err(Error::bad_field(field, "cannot be empty"));
    }
    if taken.any(|other| same_name(other, &name)) {
        return Err(Error::bad_field(field, format!("“{name}” is already in use")));
    }
    Ok(name)
}

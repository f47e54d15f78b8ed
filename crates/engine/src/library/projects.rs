//! Projects. Every item is in at least one, and the default one always exists.

use retrace_core::exclusion::Span;
use retrace_protocol::library::{CreateProject, DeleteProject, PlaceItems, Project, RenameProject};
use retrace_protocol::trash::{TrashReason, Trashed};
use retrace_protocol::undo::Done;
use retrace_protocol::{DEFAULT_PROJECT, Error, Item, Kind, Place, ProjectId, Result};

use super::Organiser;
use super::{Edit, free_name};
use crate::archive::catalog::Entry;
use crate::archive::require_project;
use crate::archive::{Stored, by_address};

pub(super) fn join(item: &mut Item, project: ProjectId) {
    if item.places.iter().all(|place| place.project != project) {
        item.places.push(Place { project, room: None });
    }
}

/// Whether deleting its project, with nowhere to move to, sends it to the Trash.
pub(super) fn goes_with_its_project(kind: Kind, places: &[Place]) -> bool {
    places.len() == 1 && kind != Kind::Locus
}

impl Organiser {
    pub(super) async fn create_project(
        &self,
        CreateProject { name }: CreateProject,
    ) -> Result<Project> {
        let mut transaction = self.archive.begin().await;
        let meta = &mut transaction.meta;
        let name = free_name("name", &name, meta.projects.iter().map(Project::shown_name))?;
        let project = Project { id: meta.next_shelf, name };
        meta.next_shelf += 1;
        meta.projects.push(project.clone());
        transaction.commit().await?;
        Ok(project)
    }

    pub(super) async fn rename_project(
        &self,
        RenameProject { id, name }: RenameProject,
    ) -> Result<()> {
        let mut transaction = self.archive.begin().await;
        require_project(&transaction.meta, "id", id)?;
        let projects = &mut transaction.meta.projects;
        let name = free_name(
            "name",
            &name,
            projects.iter().filter(|other| other.id != id).map(Project::shown_name),
        )?;
        projects
            .iter_mut()
            .filter(|project| project.id == id)
            .for_each(|project| project.name.clone_from(&name));
        transaction.commit().await
    }

    pub(super) async fn delete_project(
        &self,
        DeleteProject { id, move_to }: DeleteProject,
    ) -> Result<Done> {
        if id == DEFAULT_PROJECT {
            return Err(Error::bad_field("id", "the default project cannot be deleted"));
        }
        let mut transaction = self.archive.begin().await;
        require_project(&transaction.meta, "id", id)?;
        transaction.delete_project(id, move_to);
        move_to.map_or(Ok(()), |to| require_project(&transaction.meta, "moveTo", to))?;

        let is_member = |entry: &Entry| entry.places.iter().any(|place| place.project == id);
        let is_lost = |entry: &Entry| {
            move_to.is_none()
                && entry.trashed.is_none()
                && goes_with_its_project(entry.kind, entry.places)
        };
        let members = self.archive.stored(&self.archive.ids_where(is_member)).await?;
        let count = members.iter().filter(|stored| stored.trashed.is_none()).count() as u32;
        let leave = |stored: &mut Stored| {
            stored.item.places.retain(|place| place.project != id);
            stored.stamps.places.remove(&id);
            if let Some(to) = move_to.or(stored.item.places.is_empty().then_some(DEFAULT_PROJECT)) {
                join(&mut stored.item, to);
            }
            stored.touched_at = self.archive.now();
        };
        for batch in by_address(members, |stored| stored) {
            let keys = Vec::from_iter(batch.iter().map(|stored| stored.key.clone()));
            let mut workset = self.archive.workset(&keys).await?;
            for mut record in Vec::from_iter(batch.iter().filter_map(|it| workset.take(&it.slot())))
            {
                let stored = &mut record.stored;
                leave(stored);
                if self.archive.catalog.borrow().get(stored.item.id).is_some_and(|it| is_lost(&it))
                {
                    let at = self.archive.now();
                    let trashed = Trashed { at, reason: TrashReason::ProjectDeleted };
                    stored.trash(trashed, vec![Span { from: 1, until: at }]);
                }
                workset.put(record, &*self.archive.host);
            }
            workset.stage(&mut transaction);
        }
        self.undo.commit(transaction, count).await
    }

    pub(super) async fn place_items(
        &self,
        PlaceItems { ids, project, copy, from }: PlaceItems,
    ) -> Result<Done> {
        let mut transaction = self.undo.begin_in_steps().await;
        require_project(&transaction.meta, "project", project)?;
        let place = |stored: &mut Stored| {
            let places = &mut stored.item.places;
            let from = from.filter(|&from| places.iter().any(|place| place.project == from));
            places.retain(|place| {
                copy || place.project == project || from.is_some_and(|from| place.project != from)
            });
            join(&mut stored.item, project);
        };
        let count = self.relabel(&mut transaction, &ids, Edit::OfItems, place).await?;
        self.undo.commit(transaction, count).await
    }
}

//! Projects. Every item is in at least one, and the default one always exists.

use retrace_protocol::library::{CreateProject, DeleteProject, PlaceItems, Project, RenameProject};
use retrace_protocol::{DEFAULT_PROJECT, Error, ErrorCode, Item, Kind, Place, ProjectId, Result};

use super::free_name;
use crate::Engine;
use crate::archive::Meta;
use crate::privacy::Forgetting;

pub fn require_project(meta: &Meta, field: &str, id: ProjectId) -> Result<()> {
    match meta.projects.iter().any(|project| project.id == id) {
        true => Ok(()),
        false => Err(Error::new(ErrorCode::NotFound, format!("{field}: there is no project {id}"))),
    }
}

pub(super) fn join(item: &mut Item, project: ProjectId) {
    if item.places.iter().all(|place| place.project != project) {
        item.places.push(Place { project, room: None });
    }
}

impl Engine {
    /// The default one stands in when the setting names a project that is gone.
    pub(crate) fn active_project(&self) -> ProjectId {
        let id = self.settings.borrow().active_project;
        require_project(&self.meta.borrow(), "", id).map_or(DEFAULT_PROJECT, |()| id)
    }

    pub(super) async fn create_project(
        &self,
        CreateProject { name }: CreateProject,
    ) -> Result<Project> {
        let mut transaction = self.begin().await;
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
        let mut transaction = self.begin().await;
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
    ) -> Result<()> {
        if id == DEFAULT_PROJECT {
            return Err(Error::bad_field("id", "the default project cannot be deleted"));
        }
        let mut transaction = self.begin().await;
        require_project(&transaction.meta, "id", id)?;
        transaction.meta.projects.retain(|project| project.id != id);
        transaction.meta.rooms.retain(|room| room.project != id);
        move_to.map_or(Ok(()), |to| require_project(&transaction.meta, "moveTo", to))?;

        let is_member = |places: &[Place]| places.iter().any(|place| place.project == id);
        let is_lost = |entry: &crate::catalog::Entry| {
            move_to.is_none() && entry.places.len() == 1 && entry.kind != Kind::Locus
        };
        let lost = self
            .stored(&self.ids_where(|entry| is_member(&entry.places) && is_lost(entry)))
            .await?;
        let kept = self.ids_where(|entry| is_member(&entry.places) && !is_lost(entry));
        self.edit(&mut transaction, &kept, |stored| {
            stored.item.places.retain(|place| place.project != id);
            if let Some(to) = move_to.or(stored.item.places.is_empty().then_some(DEFAULT_PROJECT)) {
                join(&mut stored.item, to);
            }
        })
        .await?;
        self.forget_in(&mut transaction, &lost, Forgetting::ForGood).await?;
        self.assist_drop_project(&mut transaction, id, move_to).await?;
        transaction.commit().await
    }

    pub(super) async fn place_items(
        &self,
        PlaceItems { ids, project, copy, from }: PlaceItems,
    ) -> Result<()> {
        let mut transaction = self.begin().await;
        require_project(&transaction.meta, "project", project)?;
        let stays = |place: &Place| {
            copy || place.project == project || from.is_some_and(|from| place.project != from)
        };
        self.edit(&mut transaction, &ids, |stored| {
            stored.item.places.retain(stays);
            join(&mut stored.item, project);
        })
        .await?;
        transaction.commit().await
    }
}

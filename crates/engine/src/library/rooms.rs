//! Rooms: shelves inside a project. An item is on at most one in each.

use retrace_protocol::library::{AssignRoom, CreateRoom, RenameRoom, Room};
use retrace_protocol::undo::Done;
use retrace_protocol::{Error, ErrorCode, ProjectId, Result, RoomId};

use super::Organiser;
use super::projects::join;
use super::{Edit, free_name};
use crate::archive::require_project;
use crate::archive::{Meta, Stored};

fn position(meta: &Meta, field: &str, id: RoomId) -> Result<usize> {
    let missing = || Error::new(ErrorCode::NotFound, format!("{field}: there is no room {id}"));
    meta.rooms.iter().position(|room| room.id == id).ok_or_else(missing)
}

fn free_room_name(meta: &Meta, project: ProjectId, id: RoomId, typed: &str) -> Result<String> {
    let others = meta.rooms.iter().filter(|room| room.project == project && room.id != id);
    free_name("name", typed, others.map(|room| room.name.as_str()))
}

impl Organiser {
    pub(super) async fn create_room(
        &self,
        CreateRoom { project, name }: CreateRoom,
    ) -> Result<Room> {
        let mut transaction = self.archive.begin().await;
        let meta = &mut transaction.meta;
        require_project(meta, "project", project)?;
        let id = meta.next_shelf;
        let room = Room { id, project, name: free_room_name(meta, project, id, &name)? };
        meta.next_shelf += 1;
        meta.rooms.push(room.clone());
        transaction.commit().await?;
        Ok(room)
    }

    pub(super) async fn rename_room(&self, RenameRoom { id, name }: RenameRoom) -> Result<()> {
        let mut transaction = self.archive.begin().await;
        let meta = &mut transaction.meta;
        let at = position(meta, "id", id)?;
        meta.rooms[at].name = free_room_name(meta, meta.rooms[at].project, id, &name)?;
        transaction.commit().await
    }

    pub(super) async fn delete_room(&self, id: RoomId) -> Result<Done> {
        let mut transaction = self.archive.begin().await;
        let at = position(&transaction.meta, "id", id)?;
        transaction.meta.rooms.remove(at);
        let shelved =
            self.archive.ids_where(|entry| entry.places.iter().any(|place| place.room == Some(id)));
        let change = |stored: &mut Stored| {
            stored
                .item
                .places
                .iter_mut()
                .for_each(|place| place.room = place.room.filter(|&room| room != id));
        };
        let count = self.relabel(&mut transaction, &shelved, Edit::OfLabel, change).await?;
        self.undo.commit(transaction, count).await
    }

    pub(super) async fn assign_room(
        &self,
        AssignRoom { ids, project, room }: AssignRoom,
    ) -> Result<Done> {
        let mut transaction = self.undo.begin_in_steps().await;
        let meta = &transaction.meta;
        require_project(meta, "project", project)?;
        if let Some(id) = room
            && meta.rooms[position(meta, "room", id)?].project != project
        {
            return Err(Error::bad_field("room", "belongs to another project"));
        }
        let change = |stored: &mut Stored| {
            if room.is_some() {
                join(&mut stored.item, project);
            }
            stored
                .item
                .places
                .iter_mut()
                .filter(|place| place.project == project)
                .for_each(|place| place.room = room);
        };
        let count = self.relabel(&mut transaction, &ids, Edit::OfItems, change).await?;
        self.undo.commit(transaction, count).await
    }
}

//! Requests that organise items: projects, rooms, tags and loci.

use crate::search::Hit;
use crate::undo::Done;
use crate::{Item, ItemId, Link, ProjectId, RoomId};

pub const MAX_NAME_CHARS: usize = 100;

requests! {
    LibraryRequest {
        "library" => GetLibrary -> Library: Reads, QUICK, [Page];
        "createProject" => CreateProject -> Project: Once, WRITE, [Page];
        "renameProject" => RenameProject -> (): Repeatable, WRITE, [Page];
        "deleteProject" => DeleteProject -> Done: Once, LONG, [Page];
        "placeItems" => PlaceItems -> Done: Once, LONG, [Page];
        "createRoom" => CreateRoom -> Room: Once, WRITE, [Page];
        "renameRoom" => RenameRoom -> (): Repeatable, WRITE, [Page];
        "deleteRoom" => DeleteRoom -> Done: Once, LONG, [Page];
        "assignRoom" => AssignRoom -> Done: Once, LONG, [Page];
        "tagItems" => TagItems -> Done: Once, LONG, [Page];
        "renameTag" => RenameTag -> Done: Once, LONG, [Page];
        "deleteTag" => DeleteTag -> Done: Once, LONG, [Page];
        "crystallise" => Crystallise -> Item: Once, WRITE, [Page];
        "saveLocus" => SaveLocus -> Item: Once, WRITE, [Page];
        "saveHighlight" => SaveHighlight -> Item: Repeatable, WRITE, [Page];
        "notesOn" => NotesOn -> Vec<NoteOn>: Reads, QUICK, [Page];
        "locusFile" => GetLocusFile -> TextFile: Reads, QUICK, [Page];
    }
}

wire! {
    pub struct Project {
        pub id: ProjectId,
        /// Empty for the default project until it is renamed.
        pub name: String,
    }

    /// What the popup shows before the engine has started. The engine keeps it in IndexedDB.
    pub struct RecentItems {
        /// The project that `recent` lists.
        pub project: ProjectId,
        pub projects: Vec<Project>,
        pub recent: Vec<Hit>,
    }

    pub struct Room {
        pub id: RoomId,
        pub project: ProjectId,
        pub name: String,
    }

    /// Rooms, tags and sites are those of `project`, or of all projects.
    #[ts(optional_fields)]
    pub struct GetLibrary { pub project: Option<ProjectId> }

    pub struct Library {
        pub projects: Vec<ProjectCount>,
        pub rooms: Vec<RoomCount>,
        /// Most used first.
        pub tags: Vec<NameCount>,
        /// The 200 with the most items, most first.
        pub sites: Vec<NameCount>,
    }

    pub struct ProjectCount {
        #[serde(flatten)]
        pub project: Project,
        pub items: u32,
        /// Those that deleting the project would move to the Trash.
        pub only_here: u32,
    }

    pub struct RoomCount {
        #[serde(flatten)]
        pub room: Room,
        pub items: u32,
    }

    pub struct NameCount { pub name: String, pub items: u32 }

    pub struct CreateProject { pub name: String }

    pub struct RenameProject { pub id: ProjectId, pub name: String }

    pub struct DeleteProject {
        pub id: ProjectId,
        /// With `null`, items in no other project go to the Trash, and loci to the default project.
        pub move_to: Option<ProjectId>,
    }

    pub struct PlaceItems {
        pub ids: Vec<ItemId>,
        pub project: ProjectId,
        /// Otherwise they move: out of `from`, or if they are not in it out of every other project.
        pub copy: bool,
        pub from: Option<ProjectId>,
    }

    pub struct CreateRoom { pub project: ProjectId, pub name: String }

    pub struct RenameRoom { pub id: RoomId, pub name: String }

    /// Its items stay in the project.
    pub struct DeleteRoom { pub id: RoomId }

    /// Items outside `project` join it. A `null` room takes them off their shelf.
    pub struct AssignRoom { pub ids: Vec<ItemId>, pub project: ProjectId, pub room: Option<RoomId> }

    pub struct TagItems { pub ids: Vec<ItemId>, pub add: Vec<String>, pub remove: Vec<String> }

    /// Renaming to an existing tag merges the two.
    pub struct RenameTag { pub from: String, pub to: String }

    pub struct DeleteTag { pub name: String }

    #[ts(optional_fields)]
    pub struct Crystallise {
        pub id: ItemId,
        /// Indexes into the conversation's turns; all of them if left out.
        pub turns: Option<Vec<u32>>,
    }

    /// Rewrites the locus `id`, or makes one in the active project.
    #[ts(optional_fields)]
    pub struct SaveLocus {
        pub id: Option<ItemId>,
        /// Empty leaves the title as it is.
        pub title: String,
        pub text: String,
        pub source: Option<Link>,
        /// What this edit began from. If it would overwrite a later title or text, or the locus has
        /// gone, the edit becomes a locus of its own, and the reply has another id.
        pub edited_from: Option<LocusWords>,
    }

    pub struct LocusWords { pub title: String, pub text: String }

    /// Keeps selected text as a locus. The same words from the same source are kept once.
    #[ts(optional_fields)]
    pub struct SaveHighlight {
        pub source: Link,
        /// The address of the frame that showed it, to which the site rules apply too.
        pub frame: Option<String>,
        /// Plain text.
        pub quote: String,
        /// Markdown.
        pub comment: Option<String>,
    }

    /// The loci made from an item, oldest first.
    pub struct NotesOn { pub id: ItemId }

    pub struct NoteOn {
        pub item: Item,
        /// The lines of the quotation that it opens with, as plain text. Only a highlight has any.
        pub quote: Vec<String>,
        /// The start of what follows that quotation, as plain text.
        pub comment: String,
    }

    pub struct GetLocusFile { pub id: ItemId }

    pub struct TextFile { pub name: String, pub text: String }
}

impl Project {
    /// What the views call it, and so what `project:` and a new project's name are compared with.
    pub fn shown_name(&self) -> &str {
        if self.name.is_empty() { "Personal" } else { &self.name }
    }
}

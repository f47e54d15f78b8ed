//! Requests that the service worker answers itself, because they need the browser's own functions.

use crate::capture::{PageState, SiteSettings};
use crate::program::{ProgramReply, ProgramRequest};
use crate::search::PassageAt;
use crate::{ItemId, Kind, Time};

requests! {
    BrowserRequest {
        "siteSettings" => GetSiteSettings -> SiteSettings: Reads, QUICK, [Content];
        "capturePdf" => CapturePdf -> PageState: Repeatable, REMOTE, [Content];
        "leftByItself" => LeftByItself -> (): Repeatable, QUICK, [Content];
        "saveNow" => SaveNow -> PageState: Repeatable, REMOTE, [Page];
        "openHit" => OpenHit -> (): Once, QUICK, [Page, Overlay];
        "openOfferedCopy" => OpenOfferedCopy -> (): Once, QUICK, [Content];
        "openPanel" => OpenPanel -> (): Once, QUICK, [Content];
        "claimOverlay" => ClaimOverlay -> (): Repeatable, QUICK, [Stranger];
        "webSearchQuery" => GetWebSearchQuery -> Option<String>: Reads, QUICK, [Content, Overlay];
        "saveKey" => SaveKey -> (): Repeatable, WRITE, [Page];
        "removeKey" => RemoveKey -> (): Repeatable, WRITE, [Page];
        "syncKeys" => SyncKeys -> (): Repeatable, WRITE, [Page];
        "followImport" => FollowImport -> (): Repeatable, LONG, [Page];
        "backUpNow" => BackUpNow -> (): Once, REMOTE, [Page];
        "proveBackups" => ProveBackups -> (): Once, REMOTE, [Page];
        "proveSyncFolder" => ProveSyncFolder -> (): Once, REMOTE, [Page];
        "askProgram" => AskProgram -> ProgramReply: Repeatable, LONG, [Page];
        "startedAt" => GetStartedAt -> f64: Reads, QUICK, [Page];
    }
}

wire! {
    pub struct GetSiteSettings {}

    /// A content script sees no text in a PDF, so the extension reads the file itself.
    pub struct CapturePdf { pub url: String, pub title: String, pub opened_at: Time }

    /// Saves what a tab shows, whatever the sources, mode and pause. Site rules still apply.
    /// A page with next to nothing to read has sent its tab on `to` another, untouched by anyone.
    pub struct LeftByItself { pub url: String, pub to: String, pub shown_at: Time }

    pub struct SaveNow { pub tab_id: u32 }

    /// Opens a hit at its passage: on its site, or with `stored` in the reader.
    #[ts(optional_fields)]
    pub struct OpenHit { pub hit: Openable, pub query: String, pub stored: Option<bool> }

    /// A hit, or an item from a list, which has no passage.
    #[ts(optional_fields = nullable)]
    pub struct Openable {
        pub id: ItemId,
        pub kind: Kind,
        pub url: String,
        pub open_url: Option<String>,
        pub passage: Option<PassageAt>,
        pub excerpt: Option<String>,
    }

    /// Opens the stored copy that was offered to this tab when its turn was not there.
    pub struct OpenOfferedCopy {}

    pub struct OpenPanel {}

    /// An overlay frame shows the secret that our content script handed it.
    pub struct ClaimOverlay { pub secret: String }

    /// What the sender's tab is searching the web for, if the archive's hits may stand beside it.
    pub struct GetWebSearchQuery {}

    /// `server` is any address on the origin that the key is for.
    pub struct SaveKey { pub server: String, pub key: String }

    pub struct RemoveKey { pub server: String }

    pub struct SyncKeys { pub sync: bool }

    /// Puts a restored backup's settings in force, now or as soon as the import reaches them.
    pub struct FollowImport {}

    /// Writes a backup into the chosen folder. The outcome is in the backup state.
    pub struct BackUpNow {}

    /// The same, while Retrace's tabs step aside. The page that asks is gone before the reply.
    pub struct ProveBackups {}

    /// Syncs while Retrace's tabs step aside, to see whether access to the folder lasts.
    pub struct ProveSyncFolder {}

    /// From the offscreen document, which has no native messaging of its own.
    pub struct AskProgram { pub message: ProgramRequest }

    /// When this life of the service worker began.
    pub struct GetStartedAt {}
}

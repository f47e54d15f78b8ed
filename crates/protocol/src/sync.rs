//! Keeping one archive on several devices, through encrypted files in a place that the person owns.

use crate::{Error, Time};

requests! {
    SyncRequest {
        "startSync" => StartSync -> SyncKey: Repeatable, REMOTE, [Page];
        "syncNow" => SyncNow -> Synced: Repeatable, REMOTE, [Page];
        "stopSync" => StopSync -> (): Repeatable, LONG, [Page];
        "syncStatus" => GetSyncStatus -> Option<SyncStatus>: Reads, QUICK, [Page];
        "recoveryKey" => GetRecoveryKey -> Option<SyncKey>: Reads, QUICK, [Page];
        "newRecoveryKey" => NewRecoveryKey -> SyncKey: Reads, QUICK, [Page];
    }
}

wire! {
    pub struct WebDav {
        /// Of a folder, which is made if it is missing.
        pub url: String,
        #[serde(default)]
        pub user: String,
        #[serde(default)]
        pub password: String,
    }

    pub enum SyncPlace {
        Webdav(WebDav),
        /// What the platform calls it.
        Folder(String),
    }

    /// Names one of the two places. Without `key`, it begins an archive there or moves this one.
    #[derive(Default)]
    #[ts(optional_fields)]
    pub struct StartSync {
        pub webdav: Option<WebDav>,
        pub folder: Option<String>,
        pub key: Option<String>,
        /// `key` is from `newRecoveryKey`, so it begins an archive rather than joins one.
        pub create: Option<bool>,
        /// What the other devices call this one.
        pub device: Option<String>,
    }

    pub struct SyncKey { pub key: String }

    pub struct SyncNow {}

    /// How many items and removals went each way since the last `syncNow`.
    #[derive(Copy, Default)]
    pub struct Synced { pub sent: u32, pub received: u32 }

    /// Leaves the archive here, and the files in the place, as they are.
    pub struct StopSync {}

    /// `null` while sync is off.
    pub struct GetSyncStatus {}

    /// It outlasts `stopSync`, since backups may be encrypted with it.
    pub struct GetRecoveryKey {}

    /// Stores nothing.
    pub struct NewRecoveryKey {}

    pub struct SyncStatus {
        /// Without the password.
        pub place: SyncPlace,
        pub devices: Vec<SyncDevice>,
        pub synced_at: Option<Time>,
        pub progress: Option<SyncProgress>,
        /// Why the last attempt failed.
        pub problem: Option<Error>,
        /// Files of this archive that are half copied or damaged.
        pub unreadable: u32,
    }

    pub struct SyncDevice {
        pub name: String,
        /// When it last sent something, by its own clock.
        pub sent_at: Time,
        pub is_this_one: bool,
    }

    #[derive(Copy)]
    pub struct SyncProgress { pub stage: SyncStage, pub done: f64 }

    #[derive(Copy)]
    pub enum SyncStage { Receiving, Sending, Tidying }
}

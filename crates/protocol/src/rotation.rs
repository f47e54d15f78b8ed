//! Asks which scheduled backups may go. The service worker writes and removes the files.

use crate::Time;

requests! {
    RotationRequest {
        "outdatedBackups" => OutdatedBackups -> Vec<String>: Reads, QUICK, [];
    }
}

wire! {
    /// Answers with the names of those that are no longer needed.
    pub struct OutdatedBackups {
        /// In the order written, which a wrong clock cannot upset.
        pub backups: Vec<WrittenBackup>,
    }

    #[derive(Eq)]
    #[ts(optional_fields)]
    pub struct WrittenBackup {
        pub name: String,
        pub time: Time,
        pub bytes: u64,
        /// Unknown for one that an earlier release wrote.
        pub items: Option<u32>,
    }
}

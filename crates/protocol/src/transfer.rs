//! Requests that import files and export the archive.

requests! {
    TransferRequest {
        "cancelImport" => CancelImport -> (),
    }
}

wire! {
    pub struct CancelImport {}

    #[derive(Default)]
    #[serde(default)]
    pub struct BackupSettings { pub every_days: Option<u32> }

    #[serde(tag = "type")]
    pub enum TransferEvent { ImportChanged }
}

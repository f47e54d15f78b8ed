//! What the extension and the command-line program say to each other, by native messaging.
//!
//! The program is one more device on sync. These only hand over the key, and carry sync's files to
//! and from the program's folder.

use crate::{Error, Languages};

/// The name under which browsers know the program.
pub const PROGRAM_HOST: &str = "org.retrace.program";

wire! {
    #[serde(tag = "ask")]
    pub enum ProgramRequest {
        Hello,
        /// With what decides the model, so that both make the same vectors.
        Join { key: String, languages: Languages, spoken: Vec<String> },
        List,
        Get { name: String, offset: u64 },
        Put { name: String, base64: String },
        Delete { name: String },
    }

    #[serde(tag = "is")]
    pub enum ProgramReply {
        Program(Program),
        Files { files: Vec<(String, u64)> },
        /// A reply may hold a megabyte at most. `size` is the whole file's.
        Part { base64: String, size: u64 },
        Missing,
        Done,
        Failed { error: Error },
    }

    pub struct Program {
        /// Of the archive that it syncs with, if it does.
        pub key: Option<String>,
        pub assistants: Vec<AssistantSetUp>,
    }

    /// What to paste, so that an assistant can search the archive.
    pub struct AssistantSetUp { pub name: String, pub text: String }
}

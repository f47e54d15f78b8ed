//! Answers one message. The browser starts the program for each, so nothing stays running.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use futures::executor::block_on;
use retrace_engine::platform::Place;
use retrace_protocol::program::{Program, ProgramReply, ProgramRequest};
use retrace_protocol::sync::{GetRecoveryKey, GetSyncStatus};
use retrace_protocol::{Error, ErrorCode};

use super::assistants::set_ups;
use crate::archive::{Reader, Writer};
use crate::connection::Connection;
use crate::data_folder::DataFolder;
use crate::output::Exit;
use crate::platform::PackFolder;

const PART_BYTES: u64 = 512 << 10;

pub fn answer_browser(data: &DataFolder) -> Result<Exit> {
    let mut length = [0; 4];
    io::stdin().read_exact(&mut length).context("Only a browser runs this command")?;
    let message = io::stdin().lock().take(u32::from_ne_bytes(length).into());
    let request = serde_json::from_reader(message)
        .context("The program does not know that request. Update it, or the extension");
    let reply = request.and_then(|request| answer(data, request)).unwrap_or_else(|why| {
        let code = why.downcast_ref::<Error>().map_or(ErrorCode::Sync, |error| error.code);
        ProgramReply::Failed { error: Error::new(code, format!("{why:#}")) }
    });
    let json = serde_json::to_vec(&reply)?;
    io::stdout().write_all(&[&(json.len() as u32).to_ne_bytes()[..], &json].concat())?;
    io::stdout().flush()?;
    Ok(Exit::Done)
}

fn answer(data: &DataFolder, request: ProgramRequest) -> Result<ProgramReply> {
    let connection = Connection::of(data);
    let packs = PackFolder(connection.folder.clone().context("Run “retrace connect” again.")?);
    match request {
        ProgramRequest::Hello => {
            let reader = Reader::open(data)?;
            let is_on = reader.ask("syncStatus", GetSyncStatus {})?.is_some();
            let key = reader.ask("recoveryKey", GetRecoveryKey {})?.filter(|_| is_on);
            let key = key.map(|it| it.key);
            return Ok(ProgramReply::Program(Program { key, assistants: set_ups(data)? }));
        }
        ProgramRequest::List => return Ok(ProgramReply::Files { files: packs.files()? }),
        ProgramRequest::Get { name, offset } => {
            let Some(mut file) = packs.open(&name)? else { return Ok(ProgramReply::Missing) };
            let (size, mut part) = (file.metadata()?.len(), Vec::new());
            file.seek(SeekFrom::Start(offset))?;
            file.take(PART_BYTES).read_to_end(&mut part)?;
            return Ok(ProgramReply::Part { base64: BASE64.encode(part), size });
        }
        ProgramRequest::Delete { name } => block_on(packs.delete(&name))?,
        ProgramRequest::Put { name, base64 } => {
            block_on(packs.put(&name, &BASE64.decode(base64)?))?;
            sync_in_background(data)?;
        }
        ProgramRequest::Join { key, languages, spoken } => {
            Connection { languages: Some(languages), spoken, ..connection }.save(data)?;
            Writer::open(data)?.join(&packs, key)?;
            sync_in_background(data)?;
        }
    }
    Ok(ProgramReply::Done)
}

/// So that what was forgotten leaves this copy now, and the next search has nothing to wait for.
/// It is another process, since the browser ends this one once it has answered.
fn sync_in_background(data: &DataFolder) -> Result<()> {
    let mut sync = Command::new(std::env::current_exe()?);
    sync.arg("--data").arg(data.path()).args(["sync", "--in-background"]);
    sync.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut sync, 0);
    Ok(sync.spawn().map(drop)?)
}

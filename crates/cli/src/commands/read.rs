//! `read` and `context`.

use anyhow::Result;
use retrace_protocol::archive::Get;
use retrace_protocol::assist::GetContext;

use crate::archive::Reader;
use crate::arguments::{Context, Read};
use crate::data_folder::DataFolder;
use crate::output::{Exit, local_time, one_line, print, print_json, text_of, visible, warn};

pub fn read(folder: &DataFolder, Read { url, format }: Read) -> Result<Exit> {
    let found = Reader::open(folder)?.ask("get", Get { url: url.clone() })?;
    let Some(full) = found else {
        warn(&format!("The archive has nothing at {url}"));
        return Ok(Exit::NothingFound);
    };
    if format.json {
        return print_json(&full).map(|()| Exit::Done);
    }
    let item = &full.item;
    let mut lines = vec![
        format!("# {}\n", one_line(&item.title)),
        one_line(&item.url),
        format!("Last seen {}", local_time(item.last_seen(), "%F %R")),
    ];
    lines.extend(item.resume_command().map(|command| format!("Resume: {command}")));
    print(&visible(&format!("{}\n\n{}", lines.join("\n"), text_of(&full))))?;
    Ok(Exit::Done)
}

pub fn context(folder: &DataFolder, asked: Context) -> Result<Exit> {
    let query = (!asked.query.is_empty()).then(|| asked.query.join(" "));
    let urls = Some(asked.urls).filter(|urls| !urls.is_empty());
    let call = GetContext { query, urls, max_chars: asked.max_chars };
    let context = Reader::open(folder)?.ask("context", call)?;
    if asked.format.json {
        print_json(&context)?;
    } else if context.items == 0 {
        warn("Nothing found.");
        return Ok(Exit::NothingFound);
    } else {
        print(&visible(&context.markdown))?;
    }
    Ok(Exit::Done)
}

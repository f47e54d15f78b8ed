//! Copilot's activity history: a table with a row for each message, newest first. It has no ids, so
//! a chat is the rows that share a title.

use retrace_protocol::{NewItem, Role, Time, Turn};

use super::chat::{self, Transcript};
use super::record::Parsed;
use super::table_row::Row;

/// These chats have no address, so this only tells their derived ones from other sites'.
const ADDRESS: &str = "https://copilot.microsoft.com/chats/";
const MINUTE: Time = 60_000;

pub fn message(row: &Row) -> Result<Parsed, String> {
    let role = match &*row.cell("author").to_lowercase() {
        "human" | "user" => Role::User,
        "" => return Err("it has no author".into()),
        _ => Role::Assistant,
    };
    let [title, text] = [["conversation", "chatname"], ["message", "messagecontent"]]
        .map(|names| names.map(|name| row.cell(name)).concat());
    if text.is_empty() {
        return Ok(Parsed::Ignored);
    }
    // Those with no title are told apart by their day.
    let day = row.date.split([' ', 'T']).next().filter(|_| title.is_empty()).unwrap_or_default();
    let turns = Some(vec![Turn { time: row.time, ..Turn::new(role, text) }]);
    Ok(Parsed::Part(NewItem { url: format!("{day}\n{title}"), title, turns, ..NewItem::default() }))
}

pub fn chat(gathered: NewItem, mut turns: Vec<Turn>) -> NewItem {
    chat::put_in_order(&mut turns);
    // To the minute, because a spreadsheet drops the seconds.
    let start = |turn: &Turn| Turn { time: turn.time.map(|it| it - it % MINUTE), ..turn.clone() };
    let url = turns.first().map(|turn| chat::address(ADDRESS, "", &start(turn)));
    let mut transcript = Transcript::default();
    turns.iter().for_each(|turn| transcript.push(turn.role, &turn.text, "", turn.time));
    chat::item(url.unwrap_or_default(), Some(&gathered.title), transcript, [])
}

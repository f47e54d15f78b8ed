//! Gemini's entries in Google Takeout's "My Activity": one record an exchange, with no titles.

use retrace_protocol::{NewItem, Notice, Role, Time, Turn};
use serde::Deserialize;
use serde::de::IgnoredAny;
use url::Url;

use super::chat::Transcript;
use super::fields::{Moment, Text, parse, text};
use super::record::Parsed;
use super::{chat, html_text};
use crate::input::html;

const ADDRESS: &str = "https://gemini.google.com/app/";
const PROMPT_PREFIXES: [&str; 4] =
    ["Prompted", "Eingegebener Prompt:", "Has dicho:", "送信したメッセージ:"];
/// A canvas, whose text follows its title.
const CREATED: &str = "Created ";
const OTHER_ACTIONS: [&str; 3] = ["Used ", "Gave feedback", "Selected preferred draft"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Activity {
    header: Option<Text>,
    products: Option<Vec<Text>>,
    title: Option<Text>,
    title_url: Option<Text>,
    #[serde(default)]
    time: Moment,
    details: Option<Vec<Detail>>,
    safe_html_item: Option<Vec<Reply>>,
    subtitles: Option<Vec<Subtitle>>,
    attached_files: Option<Vec<IgnoredAny>>,
    image_file: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Subtitle {
    name: Option<Text>,
}

#[derive(Deserialize)]
struct Detail {
    url: Option<Text>,
}

#[derive(Deserialize)]
struct Reply {
    html: Option<Text>,
}

impl Activity {
    fn is_gemini(&self) -> bool {
        // Under other products the header is a site's name, which may hold the word too.
        match self.products.as_deref() {
            None | Some([]) => names_gemini(text(&self.header)),
            Some(products) => products.iter().any(|product| names_gemini(&product.0)),
        }
    }
}

/// Product names are translated around the brand.
pub fn names_gemini(product: &str) -> bool {
    product.contains("Gemini") || product.contains("Bard")
}

pub fn is_activity(json: &str) -> bool {
    parse::<Activity>(json).is_ok_and(|activity| activity.is_gemini())
}

pub fn activity(json: &str) -> Result<Parsed, String> {
    let activity: Activity = parse(json)?;
    if !activity.is_gemini() {
        return Ok(Parsed::Ignored);
    }
    let title = activity.title.as_ref().ok_or("it has no “title”")?;
    let replies = activity.safe_html_item.iter().flatten();
    let replies = replies.map(|reply| text(&reply.html));
    let has_files = activity.image_file.is_some()
        || activity.attached_files.as_ref().is_some_and(|files| !files.is_empty())
        || replies.clone().any(|reply| reply.contains("<img"));
    let canvas = activity.subtitles.iter().flatten().filter(|_| title.0.starts_with(CREATED));
    let replies = (canvas.map(|part| text(&part.name).to_owned()))
        .chain(replies.map(|reply| html_text::markdown(html::fragment(reply))));
    let details = activity.details.iter().flatten().map(|detail| text(&detail.url));
    let id = details.chain([text(&activity.title_url)]).find_map(chat_id);
    Ok(exchange(&title.0, replies, id, activity.time.0, has_files))
}

/// `title` is a translated prefix and the prompt. With an unknown prefix all of it is kept.
pub fn exchange(
    title: &str,
    replies: impl IntoIterator<Item = String>,
    chat_id: Option<String>,
    time: Option<Time>,
    has_files: bool,
) -> Parsed {
    let prompt = PROMPT_PREFIXES.iter().find_map(|prefix| title.trim_start().strip_prefix(prefix));
    if prompt.is_none() && OTHER_ACTIONS.iter().any(|action| title.starts_with(action)) {
        return Parsed::Ignored;
    }
    let is_canvas = prompt.is_none() && title.starts_with(CREATED);
    let mut transcript = Transcript::default();
    let role = if is_canvas { Role::Assistant } else { Role::User };
    transcript.push(role, prompt.unwrap_or(title).trim(), "", time);
    for reply in replies {
        transcript.push(Role::Assistant, &reply, "", time);
    }
    let has_text = |turn: &&Turn| !is_canvas || turn.text.contains('\n');
    let Some(first) = transcript.turns.first().filter(has_text) else { return Parsed::Ignored };
    let url = chat::address(ADDRESS, &chat_id.unwrap_or_default(), first);
    let notices = has_files.then(|| vec![Notice::PartsOmitted]);
    Parsed::Part(NewItem { url, turns: Some(transcript.turns), notices, ..NewItem::default() })
}

pub fn chat_id(link: &str) -> Option<String> {
    let url = Url::parse(link).ok().filter(|url| url.host_str() == Some("gemini.google.com"))?;
    let path: Vec<_> = url.path_segments()?.filter(|segment| !segment.is_empty()).collect();
    match path[..] {
        [.., "app", id] | [.., "app", "c", id] | [.., "gem", _, id] => {
            Some(id.trim_start_matches("c_").into())
        }
        _ => None,
    }
}

//! Decides from names alone which files of an export stay closed: account and billing files, and
//! the attachments that make up most of its size. What any other file is, its content decides.

use crate::Problem;

/// Private in the name of a file or of any folder above it.
const BILLING_WORDS: &str = "addresses autofill billing financial invoice invoices login logins \
    password passwords pay payment payments subscription subscriptions wallet";
/// Private in a file's name, or as the whole name of its folder: "Work profile" is not.
const ACCOUNT_WORDS: &str = "account accounts card cards contact contacts profile user users";
/// These do not change what such a name means.
const FILLER_WORDS: &str = "and credit data google history info more my settings";
const MEDIA_EXTENSIONS: &str = "3gp aac avi avif bmp dng flac gif heic heif ico jpeg jpg m4a m4v \
    mkv mov mp3 mp4 ogg opus png svg tif tiff wav webm webp";
/// No importer reads these.
const CLOSED_EXTENSIONS: &str = "doc docx eml ics mbox ppt pptx vcf xls xlsx";
/// A table may be a list of passwords under a translated name, so only these open one.
const TABLE_WORDS: &str = "bookmarks copilot export instapaper links part pocket raindrop readwise";
/// The pages that ChatGPT and Takeout add for looking through an export.
const VIEWERS: &str = "archive_browser.html chat.html";
/// Grok's sign-ins, billing and uploads.
const GROK_ACCOUNT: &str = "prod-mc-";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The name before its last full stop, and the rest in lower case.
fn stem_and_extension(path: &str) -> (&str, String) {
    let (stem, extension) = file_name(path).rsplit_once('.').unwrap_or((file_name(path), ""));
    (stem, extension.to_lowercase())
}

pub fn stem(path: &str) -> &str {
    stem_and_extension(path).0
}

/// `extensions` are in lower case, between spaces.
pub fn has_extension(path: &str, extensions: &str) -> bool {
    is_in(extensions, &stem_and_extension(path).1)
}

/// A file of Omnivore's export that belongs to one of its links.
#[derive(Clone, Copy, PartialEq)]
pub enum Companion {
    Content,
    Highlights,
}

/// With the slug of its link.
pub fn companion(path: &str) -> Option<(Companion, &str)> {
    let (slug, extension) = stem_and_extension(path);
    match (path.rsplit(['/', '\\']).nth(1)?, &*extension) {
        ("content", "html") => Some((Companion::Content, slug)),
        ("highlights", "md") => Some((Companion::Highlights, slug)),
        _ => None,
    }
}

/// In lower case. `PaymentCards` is two.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        let starts_word = c.is_uppercase() && spaced.ends_with(char::is_lowercase);
        spaced.extend(starts_word.then_some(' ').into_iter().chain([c]));
    }
    let words = spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

fn says_only_account(name: &str) -> bool {
    let mut words = words(name);
    words.retain(|word| !is_in(FILLER_WORDS, word));
    let is_private = |word: &String| is_in(BILLING_WORDS, word) || is_in(ACCOUNT_WORDS, word);
    !words.is_empty() && words.iter().all(is_private)
}

/// For a file that was chosen by itself, and so is refused only if its name can mean nothing else.
pub fn is_account_file(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    is_in("csv json", &extension) && (says_only_account(stem) || stem.starts_with(GROK_ACCOUNT))
}

pub fn is_zip(path: &str) -> bool {
    stem_and_extension(path).1 == "zip"
}

/// As the chat sites name their conversation files and the zips that hold them.
pub fn holds_conversations(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    let stem = stem.to_lowercase();
    (stem.starts_with("conversations") || stem.starts_with("prod-grok-backend"))
        && is_in("json zip", &extension)
}

/// Why a file in a zip or a folder is not opened, if it is not.
pub fn why_closed(path: &str) -> Option<Problem> {
    let (stem, extension) = stem_and_extension(path);
    let has = |list, name| words(name).iter().any(|word| is_in(list, word));
    let folder = path.rsplit(['/', '\\']).nth(1).unwrap_or_default();
    // An upload to ChatGPT, named by its id, may itself be somebody's export.
    let id = stem.strip_prefix("file-").or(stem.strip_prefix("file_")).unwrap_or_default();
    let is_upload = id.bytes().take_while(u8::is_ascii_alphanumeric).count() >= 20;
    let parts = || path.split(['/', '\\']);
    // What a browser saves beside a page, and what was attached to a chat of Mistral's.
    let is_attached = parts().rev().skip(1).any(|folder| {
        folder.ends_with("_files")
            || folder == "prod-mc-asset-server"
            || (folder.starts_with("chat-") && folder.ends_with("-files"))
    });
    let is_hidden = file_name(path).starts_with('.') || is_in(VIEWERS, file_name(path));
    // Notes are named by their subject, so only a name that can mean nothing else closes one.
    let is_private_note =
        is_in("markdown md", &extension) && says_only_account(stem) && companion(path).is_none();
    if is_hidden || (folder == "subagents" && extension == "jsonl") {
        Some(Problem::Unknown)
    } else if is_upload || is_attached || is_in(MEDIA_EXTENSIONS, &extension) {
        Some(Problem::Attachment)
    } else if parts().any(|part| part.starts_with(GROK_ACCOUNT)) || is_private_note {
        Some(Problem::AccountFile)
    } else if holds_conversations(path)
        || is_in("jsonl markdown md zst", &extension)
        || has("bookmarks", stem)
        || companion(path).is_some()
    {
        None
    } else if has(BILLING_WORDS, path) || has(ACCOUNT_WORDS, stem) || says_only_account(folder) {
        Some(Problem::AccountFile)
    } else if is_in("csv tsv", &extension) {
        (!has(TABLE_WORDS, stem)).then_some(Problem::ClosedTable)
    } else if extension == "pdf" {
        Some(Problem::Pdf)
    } else {
        is_in(CLOSED_EXTENSIONS, &extension).then_some(Problem::Unknown)
    }
}

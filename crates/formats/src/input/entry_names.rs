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
/// No importer reads these, and a table may be a list of passwords under a translated name.
const CLOSED_EXTENSIONS: &str = "csv doc docx ics mbox pdf ppt pptx vcf xls xlsx";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The name before its last full stop, and the rest in lower case.
fn stem_and_extension(path: &str) -> (&str, String) {
    let (stem, extension) = file_name(path).rsplit_once('.').unwrap_or((file_name(path), ""));
    (stem, extension.to_lowercase())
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
    is_in("csv json", &extension) && says_only_account(stem)
}

pub fn is_zip(path: &str) -> bool {
    stem_and_extension(path).1 == "zip"
}

/// As ChatGPT and Claude name their conversation files and the zips that hold them.
pub fn holds_conversations(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    stem.to_lowercase().starts_with("conversations") && is_in("json zip", &extension)
}

/// Why a file in a zip or a folder is not opened, if it is not.
pub fn why_closed(path: &str) -> Option<Problem> {
    let (stem, extension) = stem_and_extension(path);
    let has = |list, name| words(name).iter().any(|word| is_in(list, word));
    let folder = path.rsplit(['/', '\\']).nth(1).unwrap_or_default();
    // An upload to ChatGPT, named by its id, may itself be somebody's export.
    let id = stem.strip_prefix("file-").or(stem.strip_prefix("file_")).unwrap_or_default();
    let is_upload = id.bytes().take_while(u8::is_ascii_alphanumeric).count() >= 20;
    if file_name(path).starts_with('.') || (folder == "subagents" && extension == "jsonl") {
        Some(Problem::Unknown)
    } else if is_upload || is_in(MEDIA_EXTENSIONS, &extension) {
        Some(Problem::Attachment)
    } else if holds_conversations(path)
        || is_in("jsonl md zst", &extension)
        || has("bookmarks", stem)
    {
        None
    } else if has(BILLING_WORDS, path) || has(ACCOUNT_WORDS, stem) || says_only_account(folder) {
        Some(Problem::AccountFile)
    } else {
        is_in(CLOSED_EXTENSIONS, &extension).then_some(Problem::Unknown)
    }
}

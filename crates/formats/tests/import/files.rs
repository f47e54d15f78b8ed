//! Zips, limits, and files that are wrong or cut off.

use retrace_formats::limits::*;

use super::*;

fn titles(file: impl AsRef<[u8]>) -> Vec<String> {
    items(file).into_iter().map(|item| item.title).collect()
}

fn shard(id: &str) -> Vec<u8> {
    list(&[chatgpt(id, &["Hello"])])
}

/// Overwrites the unpacked size that a zip's directory declares for each file.
fn claiming(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    for at in 0..zip.len() - 28 {
        if zip[at..].starts_with(b"PK\x01\x02") {
            zip[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    zip
}

#[test]
fn shards_are_read_from_nested_and_zip64_archives() {
    let (a, b) = (shard("a"), shard("b"));
    let shards = [("conversations-000.json", &a[..]), ("conversations-001.json", &b[..])];
    let inner = zip_with(stored().large_file(true), &shards);
    let nested = [("User Online Activity/Conversations__1-chatgpt-0001.zip", &inner[..])];
    for file in [zip(&shards), inner.clone(), zip(&nested), zip_with(stored(), &nested)] {
        assert_eq!(titles(file), ["a", "b"]);
    }
}

#[test]
fn account_and_billing_files_are_not_read_even_when_they_hold_chats() {
    let (wanted, private) = (shard("wanted"), shard("private"));
    let billing = zip(&[("conversations.json", &private)]);
    for name in ["conversations.json", "Takeout/Meine Aktivitäten/MeineAktivitäten.json"] {
        let file = zip(&[
            ("user.json", &private),
            ("Financial/Billing.zip", &billing),
            ("Takeout/Chrome/Addresses and more.json", &private),
            (name, &wanted),
        ]);
        assert_eq!(titles(file), ["wanted"]);
    }
    let alone = open("users.json", &private);
    assert_eq!(alone.err(), Some(Problem::AccountFile));
}

#[test]
fn a_cut_off_shard_is_named_and_the_others_are_imported() {
    let two = list(&[chatgpt("lost", &["Hello"]), chatgpt("cut", &["Hello"])]);
    let cut = ("conversations-001.json", &two[..two.len() - 9]);
    let file = zip(&[("conversations-000.json", &shard("a")), cut]);
    assert_eq!(titles(&file), ["a"]);
    assert_eq!(skipped(&file), [format!("conversations-001.json: {}", Problem::CutOff)]);
}

#[test]
fn a_wrong_file_is_refused_with_its_cause() {
    let archive = zip(&[("conversations.json", &shard("a"))]);
    let mut flipped = archive.clone();
    flipped[60] ^= 0xff;
    assert!(matches!(read(flipped), Err(Problem::Damaged(_) | Problem::CutOff)));
    for (file, problem) in [
        (&b""[..], Problem::Empty),
        (b"\xef\xbb\xbf \r\n", Problem::Empty),
        (b"[]", Problem::NothingInside),
        (b"%PDF-1.7", Problem::Pdf),
        (b"7z\xbc\xaf\x27\x1c", Problem::SevenZip),
        (br#"[{"colour": "red"}]"#, Problem::Unknown),
        (b"<html><script>go()</script></html>", Problem::NoText),
        (b"<?xml version='1.0'?><rss><title>News</title></rss>", Problem::Unknown),
        (b"\x1f\x8b\x08", Problem::Gzip),
        (br#"{"format": "retrace", "version": 2, "projects": [0]}"#, Problem::NewerBackup(2)),
        (&archive[..archive.len() - 5], Problem::CutOff),
        (&zip(&[("photo.png", b"png")]), Problem::NothingInside),
    ] {
        assert_eq!(read(file), Err(problem), "{}", String::from_utf8_lossy(file));
    }
}

#[test]
fn a_zip_past_a_limit_is_refused_from_its_directory_alone() {
    let one = zip(&[("conversations.json", &shard("a"))]);
    assert_eq!(read(claiming(one.clone(), 1 << 30)), Err(Problem::PackedTooTightly));

    let names: Vec<_> = (0..70).map(|number| format!("conversations-{number}.json")).collect();
    let many: Vec<_> = names.iter().map(|name| (name.as_str(), &b"[]"[..])).collect();
    assert_eq!(read(claiming(zip(&many), 250 << 20)), Err(Problem::UnpacksTooLarge));

    let wrap = |inner: Vec<u8>, _| zip(&[("inner.zip", &inner)]);
    assert_eq!(titles((1..MAX_ZIP_DEPTH).fold(one.clone(), wrap)), ["a"]);
    assert_eq!(read((0..MAX_ZIP_DEPTH).fold(one, wrap)), Err(Problem::NestedTooDeep));
}

#[test]
fn a_record_past_a_limit_is_skipped_and_the_next_is_read() {
    let deep = "[".repeat(10_000) + &"]".repeat(10_000);
    let large = format!(r#"{{"title": "{}"}}"#, "a".repeat(MAX_RECORD_BYTES));
    let file = format!("[{deep}, {large}, {}]", chatgpt("a", &["Hello"]));
    let records = read(file).unwrap();
    let [Record::Skipped(deep), Record::Skipped(large), Record::Item(_)] = &records[..] else {
        panic!("{records:?}");
    };
    assert_eq!(deep.reason, "It is nested deeper than the limit of 128 levels.");
    assert_eq!(large.reason, "It is larger than the limit of 64 MB.");
}

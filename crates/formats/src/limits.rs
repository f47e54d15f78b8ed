//! What an import refuses. Each is well above what real exports hold.

const MB: u64 = 1 << 20;

/// All the files read out of one zip; attachments that stay unread do not count.
pub const MAX_UNPACKED_BYTES: u64 = 16_384 * MB;
/// Text packs about tenfold, so this is met only by a file made to exhaust its reader.
pub const MAX_PACKING_RATIO: u64 = 500;
/// Smaller files may pack as tightly as they like.
pub const PACKING_RATIO_FROM_BYTES: u64 = 256 * MB;
/// Zips within one another, counting the outermost.
pub const MAX_ZIP_DEPTH: usize = 3;
/// One conversation, activity entry, bookmark, row, locus or saved page.
pub const MAX_RECORD_BYTES: usize = 64 * MB as usize;
/// Arrays and objects within one record.
pub const MAX_JSON_DEPTH: usize = 128;
/// The cells of a row that are looked at.
pub const MAX_COLUMNS: usize = 1_024;
/// Items whose parts are scattered through a file, held until their last part is read.
pub const MAX_GATHERED_BYTES: usize = 128 * MB as usize;
/// A backup's projects, rooms, rules and settings together.
pub const MAX_HEADER_BYTES: usize = 4 * MB as usize;

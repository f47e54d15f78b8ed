//! The video sites' addresses. A video is one item, wherever in it or in a playlist a link starts.

use url::Url;

use super::site_of;

#[rustfmt::skip]
const OF_KEYED_VIDEOS: &[&str] = &[
    "t", "start", "end", "time_continue", "list", "index", "start_radio", "si", "pp", "feature",
];
/// A site, how its videos' paths begin, and the parameters that say only how one is played.
#[rustfmt::skip]
const PLAYBACK: &[(&str, &str, &[&str])] = &[
    ("vimeo.com", "/", &["share", "autoplay", "fl", "fe"]),
    ("dailymotion.com", "/video/", &["start", "playlist"]),
    ("twitch.tv", "/videos/", &["t", "collection", "filter", "sort"]),
    ("bilibili.com", "/video/", &["t", "start_progress", "spm_id_from", "vd_source", "share_source"]),
    ("nicovideo.jp", "/watch/", &["from", "playlist", "ref"]),
    ("rumble.com", "/v", &["start", "playlist_id"]),
];

fn is_id(id: &str) -> bool {
    !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// The key of the video that this is one of the addresses of.
pub(super) fn key_of(url: &Url) -> Option<String> {
    let path = url.path().trim_matches('/');
    let (page, id) = match (site_of(url), path.split_once('/')) {
        ("youtu.be", None) => ("youtube.com/watch?v=", path.into()),
        ("youtube.com" | "m.youtube.com" | "music.youtube.com" | "youtube-nocookie.com", parts) => {
            let id = match parts {
                Some((_, "videoseries" | "live_stream")) => return None,
                Some(("shorts" | "live" | "embed" | "v", id)) => id.into(),
                None if path == "watch" => url.query_pairs().find(|(name, _)| name == "v")?.1,
                _ => return None,
            };
            ("youtube.com/watch?v=", id)
        }
        ("dai.ly", None) => ("dailymotion.com/video/", path.into()),
        ("player.vimeo.com", Some(("video", id))) => ("vimeo.com/", id.into()),
        _ => return None,
    };
    is_id(&id).then(|| format!("https://{page}{id}"))
}

/// The address that plays a YouTube video from `second`.
pub fn at_second(spelling: &str, second: u32) -> Option<String> {
    let key = key_of(&Url::parse(spelling).ok()?)?;
    let id = key.strip_prefix("https://youtube.com/watch?v=")?;
    Some(format!("https://www.youtube.com/watch?v={id}&t={second}"))
}

/// `has_key` says that [`key_of`] knows the address.
pub(super) fn playback_parameters(url: &Url, has_key: bool) -> &'static [&'static str] {
    if has_key {
        return OF_KEYED_VIDEOS;
    }
    let site = site_of(url);
    let found = PLAYBACK.iter().find(|it| it.0 == site && url.path().starts_with(it.1));
    found.map_or(&[], |it| it.2)
}

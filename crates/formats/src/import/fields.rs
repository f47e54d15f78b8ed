//! JSON fields read as leniently as real exports need.

use std::fmt;

use chrono::{DateTime, NaiveDateTime};
use retrace_protocol::Time;
use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde_json::value::RawValue;

/// Parses a record. The error names the field at fault and never quotes its value.
pub fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, String> {
    if !json.starts_with('{') {
        return Err("it is not a JSON object".into());
    }
    let mut reader = serde_json::Deserializer::from_str(json);
    // Tracking the path allocates for every key, so only a failed record pays for it.
    serde_json::from_str(json).or_else(|_| serde_path_to_error::deserialize(&mut reader)).map_err(
        |error| match error.inner().to_string().split('`').collect::<Vec<_>>()[..] {
            _ if !error.inner().is_data() => "it is not valid JSON".into(),
            ["missing field ", field, _] => format!("it has no “{field}”"),
            _ => format!("its “{:.100}” holds the wrong kind of value", error.path().to_string()),
        },
    )
}

/// A string that may hold half of an emoji, as one cut short by a chat site does.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Text(pub String);

pub fn text(field: &Option<Text>) -> &str {
    field.as_ref().map_or("", |text| &text.0)
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct ValidPart;
        impl Visitor<'_> for ValidPart {
            type Value = Text;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Text, E> {
                Ok(Text(match str::from_utf8(bytes) {
                    Ok(text) => text.into(),
                    Err(_) => bytes.utf8_chunks().map(|chunk| chunk.valid()).collect(),
                }))
            }
        }
        from.deserialize_bytes(ValidPart)
    }
}

/// A time in any spelling. One that makes no sense is absent, which does not spoil its record.
#[derive(Default, Clone, Copy)]
pub struct Moment(pub Option<Time>);

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(from)?.get();
        let text = serde_json::from_str::<String>(json);
        Ok(Self(parse_time(text.as_deref().unwrap_or(json))))
    }
}

/// ISO 8601, or seconds, milliseconds or microseconds since 1970, told apart by their size.
pub fn parse_time(text: &str) -> Option<Time> {
    let text = text.trim();
    if let Ok(number) = text.parse::<f64>() {
        return match number {
            1.0..1e11 => Some((number * 1e3).round() as Time),
            1e11..1e14 => Some(number as Time),
            1e14..1e16 => Some((number / 1e3) as Time),
            _ => None,
        };
    }
    let zoned = text.parse::<DateTime<chrono::Utc>>();
    let time = zoned.or_else(|_| text.parse::<NaiveDateTime>().map(|time| time.and_utc()));
    Some(time.ok()?.timestamp_millis())
}

pub fn is_web_address(url: &str) -> bool {
    let scheme = url.split_once("://").map_or("", |(scheme, _)| scheme);
    scheme.eq_ignore_ascii_case("https") || scheme.eq_ignore_ascii_case("http")
}

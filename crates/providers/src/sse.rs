//! Reads server-sent events from bytes that may be cut anywhere.

/// Yields each event's data. Event names are skipped: every provider repeats them in the data.
#[derive(Default)]
pub struct EventReader {
    line: Vec<u8>,
    data: Vec<String>,
    after_carriage_return: bool,
}

impl EventReader {
    pub fn push(&mut self, bytes: &[u8]) -> Vec<String> {
        let mut events = Vec::new();
        for &byte in bytes {
            match byte {
                b'\n' if self.after_carriage_return => {}
                b'\n' | b'\r' => events.extend(self.end_line()),
                _ => self.line.push(byte),
            }
            self.after_carriage_return = byte == b'\r';
        }
        events
    }

    /// The last event, from a server that closes without a blank line.
    pub fn finish(mut self) -> Option<String> {
        self.end_line().or_else(|| self.end_line())
    }

    fn end_line(&mut self) -> Option<String> {
        if self.line.is_empty() {
            let data = std::mem::take(&mut self.data).join("\n");
            return (!data.is_empty()).then_some(data);
        }
        let line = String::from_utf8_lossy(&self.line);
        if let Some(value) = line.trim_start_matches('\u{feff}').strip_prefix("data:") {
            self.data.push(value.strip_prefix(' ').unwrap_or(value).to_owned());
        }
        self.line.clear();
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn read(bytes: &[u8], chunk: usize) -> Vec<String> {
        let mut reader = EventReader::default();
        let mut events: Vec<_> = bytes.chunks(chunk).flat_map(|part| reader.push(part)).collect();
        events.extend(reader.finish());
        events
    }

    #[test]
    fn a_last_event_needs_no_blank_line() {
        assert_eq!(read(b"data:a\n\ndata: b", 64), ["a", "b"]);
        assert_eq!(read(b"\xef\xbb\xbfdata: a\n", 64), ["a"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

        #[test]
        fn events_survive_any_cut_and_line_ending(
            events in vec(vec("[ a-z:{}é語🦦]{1,12}", 1..3), 0..6),
            ending in prop::sample::select(vec!["\n", "\r\n", "\r"]),
            other in prop::sample::select(vec![": keep-alive", "event: delta", "id: 7"]),
            chunk in 1..20usize,
        ) {
            let mut stream = String::new();
            for lines in &events {
                stream += &format!("{other}{ending}");
                stream.extend(lines.iter().map(|line| format!("data: {line}{ending}")));
                stream += ending;
            }
            let expected: Vec<_> = events.iter().map(|lines| lines.join("\n")).collect();
            prop_assert_eq!(read(stream.as_bytes(), chunk), expected);
        }

        #[test]
        fn damaged_bytes_read_the_same_however_they_are_cut(
            pieces in vec(prop_oneof![
                Just(b"data:".to_vec()), Just(b"\n".to_vec()), Just(b"\r".to_vec()),
                vec(any::<u8>(), 0..5),
            ], 0..40),
            chunk in 1..9usize,
        ) {
            let bytes = pieces.concat();
            prop_assert_eq!(read(&bytes, chunk), read(&bytes, usize::MAX));
        }
    }
}

//! Keeps the few terms with the most postings, of all that it is offered.

pub struct Commonest {
    wanted: usize,
    /// Most postings first.
    terms: Vec<(u32, String)>,
}

impl Commonest {
    pub fn new(wanted: usize) -> Self {
        Self { wanted, terms: Vec::new() }
    }

    /// A term needs more postings than this to get in.
    #[inline]
    pub fn floor(&self) -> u32 {
        self.terms.get(self.wanted.saturating_sub(1)).map_or(0, |least| least.0)
    }

    /// A term that is offered again keeps the higher count.
    pub fn offer(&mut self, text: &str, mut postings: u32) {
        if let Some(known) = self.terms.iter().position(|term| term.1 == text) {
            postings = postings.max(self.terms.remove(known).0);
        }
        let place = self.terms.partition_point(|term| term.0 >= postings);
        self.terms.insert(place, (postings, text.to_owned()));
        self.terms.truncate(self.wanted);
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().map(|term| term.1.as_str())
    }
}

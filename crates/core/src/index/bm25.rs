//! BM25+, as both configurations score with it.

use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bm25 {
    /// How slowly repeats stop adding to the score.
    pub k: f64,
    /// How much a long field is marked down, from 0 to 1.
    pub b: f64,
    /// What any match is worth, however long the field.
    pub d: f64,
}

impl Bm25 {
    /// What a frequency is divided by, in a field of this length.
    #[inline]
    pub fn dilution(&self, length: f64, average_length: f64) -> f64 {
        1.0 - self.b + self.b * length / average_length
    }

    #[inline]
    pub fn saturate(&self, frequency: f64, dilution: f64) -> f64 {
        self.d + frequency * (self.k + 1.0) / (frequency + self.k * dilution)
    }
}

/// `libm` gives the same last bit natively and in WASM.
pub fn idf(matching: f64, total: f64) -> f64 {
    libm::log(1.0 + (total - matching + 0.5) / (matching + 0.5))
}

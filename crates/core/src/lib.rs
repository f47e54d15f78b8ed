//! Text analysis, the inverted index, the vector store and other logic that needs no browser.

pub mod budget;
pub mod files;
pub mod index;
pub mod passages;
pub mod privacy;
pub mod query;
pub mod ranking;
pub mod text;
pub mod transcript;
pub mod urls;
pub mod vectors;
pub mod words;
pub fn tune(n: &str, d: f32) -> f32 {
    std::env::var(n).map_or(d, |v| v.parse().unwrap())
}

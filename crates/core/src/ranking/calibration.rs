//! How near an unrelated item comes to a query by chance, from the query's own spread of cosines.

/// So many of the nearest items are looked at.
const NEIGHBOURS: usize = 100;
/// A middle cosine above the usual one mostly means that many items are on the query's subject.
const UNUSUAL_SHARE: f32 = 0.25;

/// What is fitted to one model.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Calibration {
    /// The middle cosine of an off-topic query's nearest items, in a large archive.
    pub usual: f32,
    /// How far the best chance match rises above that with the logarithm of the number of items.
    pub growth: f32,
}

impl Calibration {
    /// The cosine that the nearest of these items would have if none were on the subject.
    pub fn chance(&self, mut cosines: Vec<f32>) -> f32 {
        cosines.sort_unstable_by(|a, b| b.total_cmp(a));
        cosines.truncate(NEIGHBOURS);
        // Of one or two items, the middle one may well be the one that is sought.
        let middle = if cosines.len() > 2 { cosines[cosines.len() / 2] } else { self.usual / 3.0 };
        let level = middle.min(self.usual) + UNUSUAL_SHARE * (middle - self.usual).max(0.0);
        level + self.growth * libm::logf(1.0 + cosines.len() as f32)
    }
}

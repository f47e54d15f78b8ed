//! What the engine knows of each bundled model. scripts/build/models.ts says how each is run.

use retrace_core::ranking::Calibration;

pub struct Card {
    /// Its vectors are filed under this name, in backups too.
    pub name: &'static str,
    pub is_english_only: bool,
    pub calibration: Calibration,
}

pub const ENGLISH: Card = Card {
    name: "all-MiniLM-L6-v2",
    is_english_only: true,
    calibration: Calibration { usual: 0.12, growth: 0.03 },
};

pub const MULTILINGUAL: Card = Card {
    name: "granite-embedding-107m-multilingual",
    is_english_only: false,
    calibration: Calibration { usual: 0.21, growth: 0.031 },
};

impl Card {
    /// `None` for a provider's model.
    pub fn named(name: &str) -> Option<&'static Self> {
        [&ENGLISH, &MULTILINGUAL].into_iter().find(|card| card.name == name)
    }

    /// A provider's model is taken to be like the English one.
    pub fn calibration_of(name: &str) -> Calibration {
        Self::named(name).unwrap_or(&ENGLISH).calibration
    }
}

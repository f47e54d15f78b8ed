//! Vectors on their way to and from another device.

use retrace_protocol::{ItemId, Result};

use super::{Embedding, VectorModel};

impl Embedding {
    /// `None` until the model in use has made a vector.
    pub(crate) fn chosen_model(&self) -> Option<VectorModel> {
        self.spaces.borrow().chosen.as_ref().map(|space| space.model.clone())
    }

    /// Whether the item's vectors are those of its text, all of them and no others.
    pub(crate) fn is_embedded(&self, id: ItemId) -> bool {
        let held = self.spaces.borrow().fingerprint(id);
        self.archive.catalog.borrow().get_even_trashed(id).is_some_and(|it| it.fingerprint == held)
    }

    pub(crate) fn finished_vectors(&self, id: ItemId) -> Result<Option<(VectorModel, Vec<u8>)>> {
        let Some(model) = self.chosen_model().filter(|_| self.is_embedded(id)) else {
            return Ok(None);
        };
        let rows = self.with_vectors(&model, |store| store.export(id))?;
        Ok(Some((model, rows)))
    }

    /// While vectors are arriving, none is made.
    pub(crate) fn expect_vectors(&self, are_arriving: bool) {
        self.are_arriving.set(are_arriving);
    }
}

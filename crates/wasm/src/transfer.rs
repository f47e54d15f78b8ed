//! Files that the user chose, read in slices.

use std::rc::Rc;

use retrace_engine::transfer::Source;

struct ChosenFile;
impl Source for ChosenFile {}

pub fn source(_file: web_sys::File) -> Rc<dyn Source> {
    Rc::new(ChosenFile)
}

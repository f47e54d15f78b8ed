//! The engine as a whole, driven by the same messages as in the browser.

mod bulk;
mod damage;
mod faults;
mod format;
mod items;
mod power_cut;
mod promises;
mod upgrade;

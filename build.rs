//! Generates the TypeScript types, and checks that the manifest and the crates name one version.

use std::error::Error;
use std::fs;

fn main() -> Result<(), Box<dyn Error>> {
    const TYPES: &str = "extension/generated/protocol.ts";
    println!("cargo::rerun-if-changed=manifest.json");
    println!("cargo::rerun-if-changed={TYPES}");

    let manifest: serde_json::Value = serde_json::from_slice(&fs::read("manifest.json")?)?;
    let (listed, built) = (&manifest["version"], env!("CARGO_PKG_VERSION"));
    if listed != built {
        return Err(format!("manifest.json is version {listed}, Cargo.toml is {built}").into());
    }

    let types = retrace_protocol::typescript::module();
    // Rewriting an unchanged file would make this script run at every build.
    if fs::read_to_string(TYPES).ok().as_ref() != Some(&types) {
        fs::create_dir_all("extension/generated")?;
        fs::write(TYPES, types)?;
    }
    Ok(())
}

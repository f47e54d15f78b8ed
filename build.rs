//! Generates the TypeScript types, and checks that the manifest and the crates name one version.

use std::error::Error;
use std::fs;

use retrace_protocol::typescript;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=manifest.json");

    let manifest: serde_json::Value = serde_json::from_slice(&fs::read("manifest.json")?)?;
    let (listed, built) = (&manifest["version"], env!("CARGO_PKG_VERSION"));
    if listed != built {
        return Err(format!("manifest.json is version {listed}, Cargo.toml is {built}").into());
    }

    let modules = [
        ("extension/generated/protocol.ts", typescript::module()),
        ("extension/generated/chat-markup.ts", typescript::chat_markup_module()),
    ];
    for (path, module) in modules {
        println!("cargo::rerun-if-changed={path}");
        // Rewriting an unchanged file would make this script run at every build.
        if fs::read_to_string(path).ok().as_ref() != Some(&module) {
            fs::create_dir_all("extension/generated")?;
            fs::write(path, module)?;
        }
    }
    Ok(())
}

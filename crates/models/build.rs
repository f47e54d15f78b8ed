//! Joins the packed models into the one file that the crate includes.
//!
//! `npm run build` says where they are. An optimised build without it, as by `cargo install`, has
//! them fetched and packed here. Any other build, as for a lint, goes without.

use std::error::Error;
use std::fs::{self, File};
use std::io::Seek;
use std::path::PathBuf;
use std::process::Command;
use std::{env, io};

/// Names the files of the embedder, the multilingual model, the reranker and the token table.
const VARIABLE: &str = "RETRACE_PACKED_MODELS";
const ALIGNMENT: u64 = 64;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed={VARIABLE}");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut listed = env::var(VARIABLE).unwrap_or_default();
    if listed.is_empty() && env::var("PROFILE")? == "release" {
        println!("cargo::rerun-if-changed=../encoder/src");
        println!("cargo::rerun-if-changed=../../scripts/build/models.ts");
        let list = out.join("paths");
        let mut node = Command::new("node");
        node.current_dir("../..").args(["scripts/run.mjs", "scripts/pack-models.ts"]).arg(&list);
        // The packer is another build, which must not wait for this one's folder.
        let status = node.env_remove("CARGO_TARGET_DIR").stdout(io::stderr()).status();
        if !status.map_err(|why| format!("Node.js is needed to fetch the models: {why}"))?.success()
        {
            return Err("The models could not be fetched and packed.".into());
        }
        listed = fs::read_to_string(list)?;
    }

    let (mut joined, mut ranges) = (File::create(out.join("models"))?, [(0, 0); 4]);
    for (path, range) in listed.lines().zip(&mut ranges) {
        let start = joined.stream_position()?.next_multiple_of(ALIGNMENT);
        joined.seek(io::SeekFrom::Start(start))?;
        *range = (start, io::copy(&mut File::open(path)?, &mut joined)?);
    }
    Ok(fs::write(out.join("ranges.rs"), format!("{ranges:?}"))?)
}

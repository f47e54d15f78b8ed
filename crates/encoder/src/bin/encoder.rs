//! Packs a model for the build, and runs a packed one natively for tests and benchmarks.

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use retrace_encoder::{Model, pack::pack};

const USAGE: &str = "usage:
  encoder pack model.safetensors vocab.txt OUTPUT
  encoder embed MODEL TEXTS.json OUTPUT     a list of strings, to 384 floats each
  encoder rerank MODEL PAIRS.json OUTPUT    a list of [query, passage], to one float each";

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [command, model, input, output] = arguments.as_slice() else { return Err(USAGE.into()) };
    let read = |path| fs::read(path).map_err(|error| format!("{path}: {error}"));
    let (model, input) = (read(model)?, String::from_utf8(read(input)?)?);
    let mut bytes = Vec::new();
    match command.as_str() {
        "pack" => bytes = pack(&model, &input)?,
        "embed" => {
            let model = Model::load(&model)?;
            for text in serde_json::from_str::<Vec<String>>(&input)? {
                bytes.extend_from_slice(bytemuck::bytes_of(&model.embed(&text)?));
            }
        }
        "rerank" => {
            let model = Model::load(&model)?;
            for (query, passage) in serde_json::from_str::<Vec<(String, String)>>(&input)? {
                bytes.extend(model.rerank(&query, &passage)?.to_le_bytes());
            }
        }
        _ => return Err(USAGE.into()),
    }
    Ok(fs::write(output, bytes).map_err(|error| format!("{output}: {error}"))?)
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

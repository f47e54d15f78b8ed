//! Packs a model for the build, and runs a packed one natively for tests and benchmarks.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use retrace_encoder::ModelOnDisk;
use retrace_encoder::pack::{Packed, pack};

const USAGE: &str = "usage:
  encoder pack CARD_JSON model.safetensors TOKENIZER OUTPUT.bin    and OUTPUT.tokens, if needed
  encoder embed MODEL TEXTS.json OUTPUT     a list of strings, to 384 floats each
  encoder rerank MODEL PAIRS.json OUTPUT    a list of [query, passage], to one float each";

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let read = |path: &str| fs::read(path).map_err(|error| format!("{path}: {error}"));
    let open = |path| ModelOnDisk::open(Path::new(path)).map_err(|it| format!("{path}: {it}"));
    let write = |path: &Path, bytes: &[u8]| {
        fs::write(path, bytes).map_err(|error| format!("{}: {error}", path.display()))
    };
    let mut bytes = Vec::new();
    let output = match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["pack", card, checkpoint, tokenizer, output] => {
            let (card, tokenizer) = (serde_json::from_str(card)?, read(tokenizer)?);
            let Packed { model, table } =
                pack(&card, &read(checkpoint)?, str::from_utf8(&tokenizer)?)?;
            if !table.is_empty() {
                write(&Path::new(output).with_extension("tokens"), &table)?;
            }
            bytes = model;
            output
        }
        ["embed", model, texts, output] => {
            let model = open(model)?;
            for text in serde_json::from_slice::<Vec<String>>(&read(texts)?)? {
                bytes.extend_from_slice(bytemuck::bytes_of(&model.embed(&text)?));
            }
            output
        }
        ["rerank", model, pairs, output] => {
            let model = open(model)?.model;
            for (query, passage) in serde_json::from_slice::<Vec<(String, String)>>(&read(pairs)?)?
            {
                bytes.extend(model.rerank(&query, &passage)?.to_le_bytes());
            }
            output
        }
        _ => return Err(USAGE.into()),
    };
    Ok(write(Path::new(output), &bytes)?)
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

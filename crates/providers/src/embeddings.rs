//! OpenAI's embeddings request, which compatible servers share.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

/// The limit is 8,192 tokens, and a token is never less than a byte.
const MAX_INPUT_BYTES: usize = 8_000;

pub fn body(model: &str, texts: &[String]) -> Value {
    // An empty input fails the whole batch.
    let input = texts.iter().map(|text| match &text[..text.floor_char_boundary(MAX_INPUT_BYTES)] {
        "" => " ",
        text => text,
    });
    json!({"model": model, "input": Vec::from_iter(input), "encoding_format": "base64"})
}

/// One unit vector for each input, all of one length, or `None`.
pub fn read(reply: &Value, count: usize) -> Option<Vec<Vec<f32>>> {
    let entries = reply["data"].as_array().filter(|entries| entries.len() == count)?;
    let mut vectors = vec![Vec::new(); count];
    for entry in entries {
        let index = usize::try_from(entry["index"].as_u64()?).ok()?;
        *vectors.get_mut(index)? = unit(numbers(&entry["embedding"])?)?;
    }
    let even = vectors.iter().all(|vector| !vector.is_empty() && vector.len() == vectors[0].len());
    even.then_some(vectors)
}

/// Servers are free to ignore the encoding asked for.
fn numbers(embedding: &Value) -> Option<Vec<f32>> {
    if let Some(values) = embedding.as_array() {
        return values.iter().map(|value| Some(value.as_f64()? as f32)).collect();
    }
    let bytes = BASE64_STANDARD.decode(embedding.as_str()?).ok()?;
    let (floats, rest) = bytes.as_chunks();
    rest.is_empty().then(|| floats.iter().map(|&float| f32::from_le_bytes(float)).collect())
}

fn unit(vector: Vec<f32>) -> Option<Vec<f32>> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    length.is_normal().then(|| vector.iter().map(|value| value / length).collect())
}

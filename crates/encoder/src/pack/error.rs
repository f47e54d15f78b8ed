//! Why a published model cannot be packed.

use safetensors::SafeTensorError;

#[derive(Debug, thiserror::Error)]
pub enum PackError {
    #[error("cannot read the checkpoint: {0}")]
    Checkpoint(#[from] SafeTensorError),
    #[error("the tensor {0} is not {1} floats, as it is in MiniLM-L6")]
    Shape(String, usize),
    #[error("the tokenizer is not {0}")]
    Tokenizer(&'static str),
    #[error(transparent)]
    Model(#[from] crate::model::ModelError),
}

pub type Result<T = ()> = std::result::Result<T, PackError>;

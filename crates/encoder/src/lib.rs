//! The embedding and reranking models, on int8 SIMD kernels.

//! Word search in the product's configuration.

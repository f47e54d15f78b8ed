//! Clients for the optional model providers.

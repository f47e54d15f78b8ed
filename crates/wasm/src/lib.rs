//! The engine as a WebAssembly module, with its IndexedDB, OPFS and network adapters.

// What the type checker cannot learn from the imports.

/// <reference lib="es2025.collection" />

declare module "*.css";

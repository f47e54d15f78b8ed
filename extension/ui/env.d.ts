/// <reference lib="es2025.collection" />

declare module "*.css";

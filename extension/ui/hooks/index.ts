// The hooks through which screens read the archive and the settings.

export * from "./use-request.ts";
export * from "./use-settings.ts";
export * from "./use-sync.ts";

export * from "./use-request.ts";
export * from "./use-settings.ts";

// Where the scripts read and write, and the variables that move each place.

import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const root: string = resolve(import.meta.dirname, "../..");
export const extensionDir: string = join(root, "dist/chrome");
export const programPath: string = join(
  root,
  process.platform === "win32" ? "dist/cli/retrace.exe" : "dist/cli/retrace",
);
export const generatedDir: string = join(root, "extension/generated");
export const screenshotDir: string = join(root, "dist/screenshots");

/** Tools and models, shared by every checkout. */
export const cacheDir: string =
  process.env.RETRACE_CACHE ??
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "retrace");

/** Outside test data. It is optional: what needs it is skipped when it is absent. */
export const dataDir: string = process.env.RETRACE_DATA ?? resolve(root, "../shared/data");

/** The profile that `npm start` opens. It holds a real archive, so it is kept out of the cache. */
export const profileDir: string =
  process.env.RETRACE_PROFILE ??
  join(process.env.XDG_DATA_HOME ?? join(homedir(), ".local/share"), "retrace/profile");

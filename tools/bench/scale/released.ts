// The first release, built from this repository's history, as the peer for bulk work.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { cacheDir } from "../../../scripts/support/paths.ts";
import { run, say } from "../../../scripts/support/run.ts";

export const RELEASE = "634dbbd";

/** The unpacked extension. `RETRACE_RELEASED` can name one that is built already. */
export function releasedExtension(): string {
  if (process.env.RETRACE_RELEASED) return resolve(process.env.RETRACE_RELEASED);
  const built = join(cacheDir, "released", RELEASE);
  if (existsSync(built)) return built;
  say(`Building ${RELEASE}, which is kept in ${built}`);
  const source = `${built}-source`;
  rmSync(source, { recursive: true, force: true });
  mkdirSync(source, { recursive: true });
  run("git", ["archive", "--output", join(source, "source.tar"), RELEASE]);
  const options = { cwd: source, stdio: "inherit" } as const;
  execFileSync("tar", ["-xf", "source.tar"], options);
  execFileSync(process.execPath, ["scripts/run.mjs", "build"], options);
  renameSync(join(source, "dist/chrome"), built);
  rmSync(source, { recursive: true });
  return built;
}

// Downloads a file once, checks its hash and keeps it in the cache.

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cacheDir } from "./paths.ts";
import { say } from "./run.ts";

export function sha256Of(bytes: Uint8Array | string): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** Returns the path of the cached file. Only bytes with the right hash reach the cache. */
export async function download({ url, sha256 }: { url: string; sha256: string }): Promise<string> {
  const path = join(cacheDir, "downloads", sha256);
  if (existsSync(path)) return path;
  say(`Downloading ${url}`);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const actual = sha256Of(bytes);
  if (actual !== sha256) throw new Error(`${url} has sha256 ${actual}, not ${sha256}`);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(`${path}.${process.pid}`, bytes);
  await rename(`${path}.${process.pid}`, path);
  return path;
}

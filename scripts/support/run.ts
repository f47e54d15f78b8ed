// Finds, installs and runs other programs.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { cacheDir, root } from "./paths.ts";

export const toolsDir: string = join(cacheDir, "tools");

const searchPath: string[] = [
  join(toolsDir, "bin"),
  join(root, "node_modules/.bin"),
  ...(process.env.PATH ?? "").split(delimiter),
];
const env: NodeJS.ProcessEnv = { ...process.env, PATH: searchPath.join(delimiter) };

export function say(step: string): void {
  console.log(`• ${step}`);
}

/** Runs a program at the top of the checkout, showing its output. Throws if it fails. */
export function run(command: string, args: string[], extraEnv: NodeJS.ProcessEnv = {}): void {
  const options = { cwd: root, env: { ...env, ...extraEnv }, stdio: "inherit" } as const;
  const { status, error } = spawnSync(command, args, options);
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} failed`, { cause: error });
}

/** Like `run`, while this script goes on. The program ends with the script. */
export async function runAside(command: string, args: string[]): Promise<void> {
  const child = spawn(command, args, { cwd: root, env, stdio: "inherit" });
  process.once("exit", () => child.kill());
  const [status] = await once(child, "exit");
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} failed`);
}

export function output(command: string, args: string[]): string {
  return execFileSync(command, args, { cwd: root, env, encoding: "utf8", maxBuffer: 2 ** 28 });
}

export function which(...names: string[]): string | undefined {
  const suffix = process.platform === "win32" ? ".exe" : "";
  const candidates = names.flatMap((name) => searchPath.map((dir) => join(dir, name + suffix)));
  return candidates.find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/** Installs a system package where that needs no password. Says whether it did. */
export function installSystemPackage(name: string): boolean {
  if (process.getuid?.() !== 0 || !which("apt-get")) return false;
  say(`Installing ${name}`);
  try {
    run("apt-get", ["update", "-qq"]);
    run("apt-get", ["install", "-y", "-qq", name], { DEBIAN_FRONTEND: "noninteractive" });
    return true;
  } catch {
    return false;
  }
}

// The entry of every npm command: installs the packages if they are missing or stale, then runs
// the named script. It is JavaScript because the TypeScript loader is one of those packages.

import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

/** @type {(path: string) => number} */
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** @type {(command: string, args: string[]) => void} */
function runOrExit(command, args) {
  const shell = command === "npm" && process.platform === "win32";
  const { status } = spawnSync(command, args, { stdio: "inherit", shell });
  if (status !== 0) process.exit(status ?? 1);
}

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  console.log("• Installing the npm packages");
  runOrExit("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
}
runOrExit(process.execPath, ["--import", "tsx", ...process.argv.slice(2)]);

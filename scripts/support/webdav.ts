// A real WebDAV server on this machine, over a temporary folder.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { WebDav } from "../../extension/generated/protocol.ts";
import { installSystemPackage, which } from "./run.ts";
import { until } from "./until.ts";

const ACCOUNT = { user: "reader", password: "pässword with: spaces" };
/** It does not exist until Retrace makes it. */
const FOLDER = "My archive";

/** Installs it if it is missing and that needs no password. */
export function hasRclone(): boolean {
  return Boolean(which("rclone") ?? installSystemPackage("rclone"));
}

export class WebDavServer {
  readonly root: string = mkdtempSync(join(tmpdir(), "retrace-webdav-"));
  readonly folder: string = join(this.root, FOLDER);
  private port = 0;
  private server?: ChildProcess;

  /** With `isCached` it misses changes made behind its back. Without, 400 files list in seconds. */
  constructor(private readonly options: { isCached?: boolean } = {}) {}

  get account(): WebDav {
    return { url: `http://127.0.0.1:${this.port}/${FOLDER}`, ...ACCOUNT };
  }

  /** A second time, it comes back at the same address. */
  async start(): Promise<this> {
    const options = [
      ...["--addr", `127.0.0.1:${this.port}`, "--user", ACCOUNT.user, "--pass", ACCOUNT.password],
      ...["--config", "", ...(this.options.isCached ? [] : ["--dir-cache-time", "0"])],
    ];
    this.server = spawn("rclone", ["serve", "webdav", this.root, ...options], { stdio: "pipe" });
    let log = "";
    this.server.stderr?.on("data", (chunk) => {
      log += chunk;
    });
    this.port = Number(await until(() => log.match(/127\.0\.0\.1:(\d+)/)?.[1], "rclone"));
    return this;
  }

  files(): string[] {
    return readdirSync(this.folder).sort();
  }

  async stop(): Promise<void> {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
  }

  async close(): Promise<void> {
    await this.stop();
    rmSync(this.root, { recursive: true });
  }
}

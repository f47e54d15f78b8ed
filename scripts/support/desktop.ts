// A virtual X display with a keyboard and a mouse, for the browser's own pickers and prompts.

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { promptButtons } from "./prompt-buttons.ts";
import { installSystemPackage, which } from "./run.ts";
import { until } from "./until.ts";

const PACKAGES = { Xvfb: "xvfb", xdotool: "xdotool" };
const PATIENCE_MS = 90_000;
/** A prompt ignores a click that comes soon after it appears, or soon after another click. */
const BETWEEN_CLICKS_MS = 800;

/** Installs what is missing where that needs no password. Says whether a desktop can be started. */
export function hasDesktop(): boolean {
  if (process.platform !== "linux") return false;
  return Object.entries(PACKAGES).every(
    ([program, name]) => which(program) ?? installSystemPackage(name),
  );
}

export class Desktop {
  /** For the browser, which then touches neither the real screen nor the real home folder. */
  readonly env: NodeJS.ProcessEnv;
  readonly home: string = mkdtempSync(join(tmpdir(), "retrace-home-"));

  private constructor(
    private readonly server: ChildProcess,
    display: number,
  ) {
    // With no session bus there is no portal, and so the picker is GTK's own.
    const session = { DISPLAY: `:${display}`, DBUS_SESSION_BUS_ADDRESS: "disabled:" };
    this.env = { ...session, PATH: process.env.PATH, HOME: this.home, LANG: "C.UTF-8" };
  }

  static async start(): Promise<Desktop> {
    // The server takes a free display, and prints its number once it is ready.
    const options = ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-noreset"];
    const server = spawn("Xvfb", options, { stdio: ["ignore", "pipe", "ignore"] });
    const [display] = await once(server.stdout, "data", {
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return new Desktop(server, Number(display));
  }

  private async xdotool(...args: (string | number)[]): Promise<string> {
    const { stdout } = await promisify(execFile)("xdotool", args.map(String), { env: this.env });
    return stdout.trim();
  }

  /** Presses keys, such as `alt+shift+l`, in the window whose title matches. */
  async press(title: string, keys: string): Promise<void> {
    const shown = (): Promise<string> =>
      this.xdotool("search", "--onlyvisible", "--name", title).catch(() => "");
    const window = await until(shown, `the window ${title}`, PATIENCE_MS);
    await this.xdotool("windowfocus", "--sync", window, "key", keys);
  }

  /** Waits for the folder picker, types a path into it and presses Open. */
  async pickFolder(path: string): Promise<void> {
    const picker = (): Promise<string> =>
      this.xdotool("search", "--onlyvisible", "--name", "^Select where").catch(() => "");
    const window = await until(picker, "the folder picker", PATIENCE_MS);
    await this.xdotool("windowfocus", "--sync", window, "key", "ctrl+l", "type", path);
    const hasClosed = async (): Promise<boolean> => {
      await this.xdotool("key", "alt+o");
      await sleep(BETWEEN_CLICKS_MS);
      return !(await picker());
    };
    await until(hasClosed, "the folder picker to close", PATIENCE_MS);
  }

  /** Waits for the browser on `profile` to prompt, and clicks the button with that label. */
  async answerPrompt(profile: string, label: string): Promise<void> {
    const shown = async (): Promise<boolean> => (await promptButtons(profile)).size > 0;
    await until(shown, "a prompt", PATIENCE_MS);
    const isAnswered = async (): Promise<boolean> => {
      await sleep(BETWEEN_CLICKS_MS);
      const buttons = await promptButtons(profile);
      if (buttons.size === 0) return true;
      const middle = buttons.get(label);
      if (!middle) throw new Error(`The prompt has no "${label}", only ${[...buttons.keys()]}`);
      await this.xdotool("mousemove", middle.x, middle.y, "click", 1);
      return false;
    };
    await until(isAnswered, "the prompt to close", PATIENCE_MS);
  }

  stop(): void {
    this.server.kill();
    rmSync(this.home, { recursive: true, maxRetries: 5 });
  }
}

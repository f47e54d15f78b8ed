// Runs the built command-line program as a person with a home folder of their own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { programPath } from "../../scripts/support/paths.ts";

export const REVISIONS = ["2025-11-25", "2026-07-28"];

const scratch = mkdtempSync(join(tmpdir(), "retrace-homes-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export class Home {
  path = mkdtempSync(join(scratch, "a home "));
  data = join(this.path, "archive");
  env = { HOME: this.path, PATH: process.env.PATH, TZ: "UTC" };

  constructor(program = programPath) {
    this.program = program;
  }

  /** Writes text or bytes as they are and anything else as JSON, and gives the path. */
  file(name, content) {
    const [path, isRaw] = [join(this.path, name), typeof content === "string" || content.buffer];
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, isRaw ? content : JSON.stringify(content));
    return path;
  }

  start(...args) {
    return spawn(this.program, ["--data", this.data, ...args], { cwd: this.path, env: this.env });
  }

  async run(...args) {
    const child = this.start(...args);
    child.stdin.end();
    const ended = [text(child.stdout), text(child.stderr), once(child, "close")];
    const [stdout, stderr, [status]] = await Promise.all(ended);
    return { status, stdout, stderr };
  }

  async json(...args) {
    const { status, stdout, stderr } = await this.run(...args, "--json");
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout);
  }

  async titles(...query) {
    return (await this.json("search", ...query)).hits.map(({ title }) => title);
  }

  /** The official client, with a `call` that gives a tool's structured result. */
  async assistant(t, revision, ...options) {
    const versionNegotiation = revision === REVISIONS[0] ? undefined : { mode: { pin: revision } };
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation });
    const args = ["--data", this.data, "mcp", ...options];
    t.after(() => client.close());
    await client.connect(new StdioClientTransport({ command: this.program, args, env: this.env }));
    assert.equal(client.getNegotiatedProtocolVersion(), revision);
    const call = async (name, fields = {}) => {
      const result = await client.callTool({ name, arguments: fields });
      if (result.isError) throw new Error(result.content[0].text);
      assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
      return result.structuredContent;
    };
    return { client, call };
  }
}

/** A backup of pages, each `[name, text, fields]`. */
export function backup(pages, header = {}) {
  const item = ([name, text, fields], at) => ({
    ...{ kind: "page", url: `https://a.test/${name}`, title: name, text },
    ...{ firstSeen: 1.75e12 + at * 1e8, seen: [1.75e12 + at * 1e8], visits: 1 },
    ...{ places: [{ project: 0, room: null }], tags: [], notices: [], imported: false, ...fields },
  });
  return { format: "retrace", version: 1, backup: true, ...header, items: pages.map(item) };
}

export const PAGES = [
  ["sourdough", "Feed the starter with flour and water each day until it doubles and bubbles."],
  ["tyres", "Lever the tyre off the rim, find the hole in the inner tube, and glue a patch on."],
  ["otters", "Sea otters hold hands while they sleep, so that they do not drift apart."],
];

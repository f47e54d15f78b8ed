// Imports generated ChatGPT exports through the import screen, each into an empty archive.
// The sizes, in unpacked megabytes, can be given: `npm run bench -- import 20 200`.

import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateRawSync } from "node:zlib";
import { Zip, ZipPassThrough } from "fflate";
import type { NewItem, Turn } from "../../extension/generated/protocol.ts";
import { percentile, printTable, type Table, timed } from "../../scripts/support/figures.ts";
import { Random } from "../../scripts/support/random.ts";
import { Retrace } from "../../scripts/support/retrace.ts";
import { say } from "../../scripts/support/run.ts";
import { readLexicon } from "./scale/archives.ts";
import { residentBytes } from "./scale/measures.ts";
import { Writer } from "./scale/writer.ts";

const MB = 1e6;
const CHATS_A_SHARD = 100;
const SAMPLE_MS = 1_000;

const writer = new Writer(readLexicon(), 1);

/** As in real exports, most of the bytes are metadata and tool results that are not kept. */
function conversation({ url, title, time = 0, turns = [] }: NewItem): object {
  const id = url.split("/").at(-1);
  const node = ({ role, text }: Turn, at: number): [string, object] => {
    const results = text.split("\n\n").map((snippet) => ({ type: "search_result", url, snippet }));
    const message = {
      id: `${id}-${at}`,
      author: { role, name: null, metadata: {} },
      create_time: time / 1000 + at,
      content: { content_type: "text", parts: [text] },
      status: "finished_successfully",
      metadata: { search_result_groups: role === "user" ? [] : results },
      recipient: "all",
    };
    const links = { parent: at > 0 ? `${id}-${at - 1}` : null, children: [`${id}-${at + 1}`] };
    return [message.id, { id: message.id, message, ...links }];
  };
  const mapping = Object.fromEntries(turns.map(node));
  return {
    id,
    title,
    create_time: time / 1000,
    current_node: `${id}-${turns.length - 1}`,
    mapping,
  };
}

/** Packs with Node's zlib, which is several times faster than fflate's own. */
class Shard extends ZipPassThrough {
  override compression = 8;

  protected override process(bytes: Uint8Array, final: boolean): void {
    this.ondata(null, deflateRawSync(bytes, { level: 1 }), final);
  }
}

function writeExport(path: string, megabytes: number): { chats: number; textBytes: number } {
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    appendFileSync(path, bytes);
  });
  let [chats, textBytes] = [0, 0];
  for (let written = 0; written < megabytes * MB; chats += CHATS_A_SHARD) {
    const items = Array.from({ length: CHATS_A_SHARD }, (_, nth) => writer.item(chats + nth));
    for (const { text } of items.flatMap(({ turns = [] }) => turns)) textBytes += text.length;
    const bytes = Buffer.from(JSON.stringify(items.map(conversation)));
    const shard = new Shard(`conversations-${chats / CHATS_A_SHARD}.json`);
    zip.add(shard);
    shard.push(bytes, true);
    written += bytes.length;
  }
  zip.end();
  return { chats, textBytes };
}

async function measure(path: string, megabytes: number): Promise<Record<string, number>> {
  say(`Writing an export of ${megabytes} MB`);
  const { chats, textBytes } = writeExport(path, megabytes);
  say("Importing it");
  const retrace = await Retrace.launch();
  try {
    await retrace.onboard();
    // The models run in workers of their own, and `bench encoder` measures them.
    await retrace.request("configure", { settings: { embeddingPaused: true } });
    const page = await retrace.open("app.html#import");
    const input = page.locator("input[type=file]");
    await input.waitFor();
    const idle = await residentBytes(retrace);
    const [random, searches] = [new Random(1), [] as number[]];
    let [resident, firstItemsAt] = [idle, 0];
    const started = performance.now();
    await input.setInputFiles(path);
    const ended = page.locator("[data-stage=done], .import-problem").first();
    let endedAt = 0;
    void ended.waitFor({ timeout: 0 }).then(() => {
      endedAt = performance.now();
    });
    while (!endedAt) {
      await sleep(SAMPLE_MS);
      resident = Math.max(resident, await residentBytes(retrace));
      const { items } = await retrace.request("status");
      if (items === 0) continue;
      firstItemsAt ||= performance.now();
      const query = writer.query(random.below(items), random);
      await timed(searches, () => retrace.request("search", { query, mode: "words" }));
    }
    const [report] = await retrace.request("importReport");
    if (report?.added !== chats)
      throw new Error(`The import fell short: ${JSON.stringify(report)}`);
    return {
      Chats: chats,
      "Text kept, MB": textBytes / MB,
      "Time, s": (endedAt - started) / 1000,
      "Until the first items, s": (firstItemsAt - started) / 1000,
      "Growth of the extension's processes at its peak, MB": (resident - idle) / MB,
      "Word search meanwhile, median ms": percentile(searches, 0.5),
      "Word search meanwhile, p95 ms": percentile(searches, 0.95),
    };
  } finally {
    await retrace.close();
  }
}

const given = process.argv.slice(2).map(Number);
const sizes = given.length > 0 ? given : [200, 2_000];
const folder = mkdtempSync(join(tmpdir(), "retrace-import-"));
const table: Table = {};
try {
  for (const size of sizes) {
    for (const [name, value] of Object.entries(await measure(join(folder, `${size}.zip`), size))) {
      table[name] = { ...table[name], [`${size} MB`]: value };
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
for (const row of Object.values(table)) {
  row.Ratio = Number(row[`${sizes.at(-1)} MB`]) / Number(row[`${sizes[0]} MB`]);
}
printTable("Import", table);

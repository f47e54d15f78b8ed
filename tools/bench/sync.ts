// Two Chromium profiles sync through a WebDAV server, beside rclone copying the same files to and
// from it. See docs/figures.md.
//
// `npm run bench -- sync [ITEMS…]` takes other sizes.

import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { median, printTable, type Table, timed } from "../../scripts/support/figures.ts";
import { Random } from "../../scripts/support/random.ts";
import { Retrace } from "../../scripts/support/retrace.ts";
import { output, say } from "../../scripts/support/run.ts";
import { hasRclone, WebDavServer } from "../../scripts/support/webdav.ts";
import { type Archive, filledArchives } from "./scale/archives.ts";
import { residentBytes } from "./scale/measures.ts";

const SETTLE_MS = 3_600_000;
const SAMPLE_MS = 3_000;
const REPEATS = 7;
const MB = 2 ** 20;

type Figures = Record<string, number>;

async function rclone({ account }: WebDavServer, ...args: string[]): Promise<number> {
  const { url, user, password } = account;
  const remote = ["--webdav-url", new URL(url).origin, "--webdav-user", user];
  const secret = ["--webdav-pass", output("rclone", ["obscure", password]).trim()];
  const times: number[] = [];
  await timed(times, () => promisify(execFile)("rclone", [...args, ...remote, ...secret]));
  return median(times);
}

async function syncTime(retrace: Retrace): Promise<number> {
  const times: number[] = [];
  await timed(times, () => retrace.request("syncNow"));
  return median(times);
}

/** Its time in seconds, and how far the renderers' memory had risen, in MB, halfway and in all. */
async function firstSync(retrace: Retrace): Promise<[number, number, number]> {
  const before = await residentBytes(retrace);
  const rises: number[] = [];
  const sample = async (): Promise<number> => rises.push((await residentBytes(retrace)) - before);
  const sampler = setInterval(sample, SAMPLE_MS);
  const time = await syncTime(retrace).finally(() => clearInterval(sampler));
  await sample();
  const firstHalf = rises.slice(0, Math.ceil(rises.length / 2));
  return [time / 1000, Math.max(...firstHalf) / MB, Math.max(...rises) / MB];
}

/** The median time of a sync after each `change`, and of the other device's. */
async function afterEach(
  devices: Retrace[],
  change: (nth: number) => Promise<unknown>,
): Promise<number[]> {
  const times = devices.map((): number[] => []);
  for (let nth = 0; nth < REPEATS; nth++) {
    await change(nth);
    for (const [at, device] of devices.entries()) times[at]?.push(await syncTime(device));
  }
  return times.map(median);
}

async function compare(
  { writer, items }: Archive,
  devices: [Retrace, Retrace],
  server: WebDavServer,
  scratch: string,
): Promise<Figures> {
  const [first, second] = devices;
  const webdav = server.account;
  await first.settled(SETTLE_MS);
  const { key } = await first.request("startSync", { webdav });
  const [sending, sendingHalfway, sendingMemory] = await firstSync(first);
  const sizes = server.files().map((name) => statSync(join(server.folder, name)).size);
  const copy = join(scratch, "copy");
  const download = await rclone(server, "copy", ":webdav:", copy);
  const upload = await rclone(server, "copy", copy, ":webdav:copy");
  for (const folder of [copy, join(server.root, "copy")]) rmSync(folder, { recursive: true });

  // So that whatever would have to be embedded again stays to be counted.
  await second.request("configure", { settings: { embeddingPaused: true, languages: "english" } });
  await second.request("startSync", { webdav, key });
  const [receiving, receivingHalfway, receivingMemory] = await firstSync(second);
  const [sent, arrived] = [await first.request("status"), await second.request("status")];
  if (arrived.items !== sent.items) throw new Error(`${arrived.items} of ${sent.items} arrived`);

  const [nothing = 0] = await afterEach(devices, async () => {});
  const [sendOne = 0, receiveOne = 0] = await afterEach(devices, async (nth) => {
    await first.request("add", { items: [writer.item(items + 10_000 + nth)] });
    await first.settled(SETTLE_MS);
  });
  const random = new Random(5);
  const [forget = 0] = await afterEach(devices, () =>
    first.request("forget", { url: writer.item(random.below(items)).url }),
  );
  return {
    Files: sizes.length,
    "Their size, MB": sizes.reduce((sum, size) => sum + size, 0) / MB,
    "First sync out, s": sending,
    "  times rclone's upload": (sending * 1000) / upload,
    "  memory above idle while sending, MB": sendingMemory,
    "  the same, halfway through sending": sendingHalfway,
    "First sync in, s": receiving,
    "  times rclone's download": (receiving * 1000) / download,
    "  memory above idle while receiving, MB": receivingMemory,
    "  the same, halfway through receiving": receivingHalfway,
    "  items left to embed": arrived.unembedded,
    "Nothing new, ms": nothing,
    "One new item out, ms": sendOne,
    "One new item in, ms": receiveOne,
    "A forget, with its compaction, ms": forget,
  };
}

async function measure(archive: Archive): Promise<Figures> {
  say(`Syncing ${archive.name}`);
  const scratch = mkdtempSync(join(tmpdir(), "retrace-sync-"));
  const profile = join(scratch, "profile");
  cpSync(archive.profile, profile, { recursive: true });
  const server = await new WebDavServer({ isCached: true }).start();
  const devices: [Retrace, Retrace] = [await Retrace.launch({ profile }), await Retrace.launch()];
  try {
    for (const device of devices) await device.grantHosts(["http://127.0.0.1/*"]);
    await devices[0].request("configure", { settings: { languages: "english" } });
    return await compare(archive, devices, server, scratch);
  } finally {
    await Promise.all([...devices, server].map((each) => each.close()));
    rmSync(scratch, { recursive: true });
  }
}

if (!hasRclone()) throw new Error("This benchmark needs rclone.");
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000];
const shapes = sizes.map((items) => ({
  name: `${items.toLocaleString("en")} items`,
  items,
  chatEvery: 5,
}));
const table: Table = {};
for (const archive of await filledArchives(shapes)) {
  for (const [name, figure] of Object.entries(await measure(archive))) {
    table[name] = { ...table[name], [archive.name]: figure };
  }
}
printTable("Sync", table);

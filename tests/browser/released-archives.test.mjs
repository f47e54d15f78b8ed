// What each release stored must open, whole, in this one.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { SAMPLE_PAGES } from "../../scripts/start/samples.ts";
import { launch } from "../support/browser.mjs";
import { readRaw, writeRaw } from "../support/raw-archive.mjs";

const folder = new URL("../fixtures/archives/", import.meta.url);
const fixture = (name) => JSON.parse(gunzipSync(readFileSync(new URL(name, folder))));
const names = readdirSync(folder);
const retrace = await launch();

/** A later release may add fields, so only those of `like` are kept. */
function narrowed(value, like) {
  if (typeof like !== "object" || !like || !value) return value;
  if (Array.isArray(like)) return value.map((entry, at) => narrowed(entry, like[at]));
  return Object.fromEntries(Object.keys(like).map((key) => [key, narrowed(value[key], like[key])]));
}

for (const name of names) {
  test(`the archive in ${name} opens whole, with nothing to embed again`, async () => {
    const { raw, answers } = fixture(name);
    await writeRaw(retrace, { ...raw, sync: { ...raw.sync, embeddingPaused: true } });
    await retrace.settled(30_000);
    await retrace.request("configure", { settings: { embeddingPaused: false } });
    for (const [message, expected] of answers) {
      const answer = await retrace.request(message.type, message);
      // A later release may add groups of built-in rules.
      const isKnown = ({ group }) => expected.some((rule) => rule.group === group);
      const known = message.type === "rules" ? answer.filter(isKnown) : answer;
      assert.deepEqual(narrowed(known, expected), expected);
    }
    for (const { url, title, description } of SAMPLE_PAGES) {
      for (const search of [{ query: title, mode: "words" }, { query: description }]) {
        assert.equal((await retrace.request("search", search)).hits[0].url, url);
      }
    }
  });
}

const newer = {
  format: (raw) => Object.assign(raw.tables.meta, { version: btoa("9999") }),
  "set of tables": (raw) => Object.assign(raw, { schema: 9999 }),
};
for (const [what, advance] of Object.entries(newer)) {
  test(`an archive with a newer ${what} is refused, says why, and is left untouched`, async () => {
    const { raw } = fixture(names[0]);
    advance(raw);
    await writeRaw(retrace, raw);
    const items = [{ url: "https://a.example/", title: "A", text: "Text." }];
    assert.equal((await retrace.send({ type: "add", items })).error.code, "newer_format");
    const popup = await retrace.open("popup.html");
    await popup.getByText("from a newer Retrace").first().waitFor();
    await popup.close();
    const { tables, files } = await readRaw(retrace);
    assert.deepEqual({ tables, files }, { tables: raw.tables, files: raw.files });
  });
}

// Everything that the extension stores, as the browser holds it, read and written behind its back.

/** Stops the engine and gives `{tables, files, local, sync}`, with bytes as base64. */
export async function readRaw(retrace) {
  await retrace.stopEngine();
  return retrace.control.evaluate(() =>
    navigator.locks.request("retrace:engine", async () => {
      const done = (request) =>
        new Promise((resolve) =>
          request.addEventListener("success", () => resolve(request.result)),
        );
      const database = await done(indexedDB.open("retrace"));
      const raw = { schema: database.version, tables: {}, files: {} };
      for (const name of database.objectStoreNames) {
        const table = database.transaction(name).objectStore(name);
        const [keys, values] = await Promise.all([done(table.getAllKeys()), done(table.getAll())]);
        raw.tables[name] = Object.fromEntries(keys.map((key, at) => [key, values[at].toBase64()]));
      }
      database.close();
      for await (const [name, handle] of await navigator.storage.getDirectory()) {
        if (handle.kind !== "file") continue;
        raw.files[name] = (await (await handle.getFile()).bytes()).toBase64();
      }
      for (const area of ["local", "sync"]) raw[area] = await chrome.storage[area].get(null);
      return raw;
    }),
  );
}

/** Stops the engine and replaces everything with `raw`. */
export async function writeRaw(retrace, raw) {
  await retrace.control.evaluate(async ({ local, sync }) => {
    await Promise.all([chrome.storage.local.clear(), chrome.storage.sync.clear()]);
    await Promise.all([chrome.storage.local.set(local), chrome.storage.sync.set(sync)]);
    // Changed settings wake the engine; this waits until they have.
    await chrome.runtime.sendMessage({ type: "configure", settings: {} });
  }, raw);
  await retrace.stopEngine();
  await retrace.control.evaluate(
    ({ schema, tables, files }) =>
      navigator.locks.request("retrace:engine", async () => {
        const done = (request) =>
          new Promise((resolve) => request.addEventListener("success", resolve));
        await done(indexedDB.deleteDatabase("retrace"));
        const opening = indexedDB.open("retrace", schema);
        opening.onupgradeneeded = () => {
          for (const [name, rows] of Object.entries(tables)) {
            const table = opening.result.createObjectStore(name);
            for (const key in rows) table.put(Uint8Array.fromBase64(rows[key]), key);
          }
        };
        await done(opening);
        opening.result.close();
        const folder = await navigator.storage.getDirectory();
        for (const name of await Array.fromAsync(folder.keys())) {
          await folder.removeEntry(name, { recursive: true });
        }
        for (const [name, bytes] of Object.entries(files)) {
          const file = await (await folder.getFileHandle(name, { create: true })).createWritable();
          await file.write(Uint8Array.fromBase64(bytes));
          await file.close();
        }
      }),
    raw,
  );
}

/** The name that the engine knows a file by, which is in its first bytes. */
export function nameOf(base64) {
  return Buffer.from(base64, "base64").toString("ascii", 0, 64).replaceAll("\0", "");
}

// Reads a text's rows of a model's token table, which is too large to hold in each worker.
//
// Part of an extension's own file cannot be read quickly, so the table is copied to the origin
// private file system. The copy ends with the table's stamp, which is written last.

import type { Encoder } from "./load.ts";

/** The DOM's types leave out what only a worker has. */
interface Access {
  getSize(): number;
  read(bytes: Uint8Array, options: { at: number }): number;
  write(bytes: Uint8Array, options: { at: number }): number;
  truncate(size: number): void;
  flush(): void;
  close(): void;
}
interface WorkerFile {
  createSyncAccessHandle(options: { mode: "read-only" | "readwrite" }): Promise<Access>;
}

export type ReadRows = (numbers: Uint32Array) => Promise<Uint8Array>;

export async function openTokenTable(
  name: string,
  encoder: Encoder,
  original: () => Promise<AsyncIterable<Uint8Array>>,
): Promise<ReadRows> {
  const [width, size, stamp] = [
    encoder.tableRowBytes(),
    encoder.tableBytes(),
    encoder.tableStamp(),
  ];
  const root = await navigator.storage.getDirectory();
  const folder = await root.getDirectoryHandle("models", { create: true });
  const file = (await folder.getFileHandle(name, { create: true })) as unknown as WorkerFile;

  // Firefox lets only one worker at a time open a file.
  function opened<T>(
    mode: "read-only" | "readwrite",
    use: (access: Access) => T,
  ): Promise<Awaited<T>> {
    return navigator.locks.request(name, async (): Promise<Awaited<T>> => {
      const access = await file.createSyncAccessHandle({ mode });
      try {
        return await use(access);
      } finally {
        access.close();
      }
    });
  }

  await opened("readwrite", async (access) => {
    const ending = new Uint8Array(stamp.length);
    access.read(ending, { at: size });
    if (ending.join() === stamp.join()) return;
    access.truncate(0);
    for await (const chunk of await original()) access.write(chunk, { at: access.getSize() });
    if (access.getSize() !== size) throw new Error(`${name} could not be copied whole`);
    access.flush();
    access.write(stamp, { at: size });
  });

  return (numbers) =>
    opened("read-only", (access) => {
      const rows = new Uint8Array(numbers.length * width);
      numbers.forEach((number, nth) => {
        const row = rows.subarray(nth * width, (nth + 1) * width);
        if (access.read(row, { at: number * width }) < width) throw new Error(`${name} is cut off`);
      });
      return rows;
    });
}

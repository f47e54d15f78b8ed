// What every benchmark does with its samples. It runs in Node.js and in a browser.

/** The least sample that `share` of them do not exceed. */
export function percentile(samples: readonly number[], share: number): number {
  const rank = Math.max(1, Math.ceil(samples.length * share));
  return samples.toSorted((a, b) => a - b)[rank - 1] ?? Number.NaN;
}

export function median(samples: readonly number[]): number {
  return percentile(samples, 0.5);
}

/** Runs `work`, and adds the milliseconds that it took to `times`. */
export async function timed<T>(times: number[], work: () => T | Promise<T>): Promise<T> {
  const start = performance.now();
  const result = await work();
  times.push(performance.now() - start);
  return result;
}

/** Each row's cells, by the name of their column. */
export type Table = Record<string, Record<string, number | string | undefined>>;

function cellText(cell: number | string | undefined): string {
  if (typeof cell !== "number") return cell ?? "";
  return cell.toLocaleString(
    "en",
    cell < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}

/** Prints a Markdown table with its columns lined up. */
export function printTable(title: string, table: Table): void {
  const columns = [...new Set(Object.values(table).flatMap(Object.keys))];
  const rows = Object.entries(table).map(([name, row]) => [
    name,
    ...columns.map((column) => cellText(row[column])),
  ]);
  const header = [title, ...columns];
  const widths = header.map((name, at) =>
    Math.max(3, name.length, ...rows.map((row) => row[at]?.length ?? 0)),
  );
  const rule = widths.map((width, at) => (at === 0 ? "-" : ":").padStart(width, "-"));
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, at) => cell[at === 0 ? "padEnd" : "padStart"](widths[at] ?? 0)).join(" | ")} |`;
  console.log(`\n${[header, rule, ...rows].map(line).join("\n")}`);
}

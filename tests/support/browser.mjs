// What every browser test starts from.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { dataDir } from "../../scripts/support/paths.ts";
import { Retrace } from "../../scripts/support/retrace.ts";

export { until } from "../../scripts/support/until.ts";

/** One browser for a whole test file: `const retrace = await launch()` at its top. */
export async function launch(options) {
  const retrace = await Retrace.launch(options);
  after(() => retrace.close());
  return retrace;
}

/** The path of outside test data, and a `skip` option that says so when it is absent. */
export function outsideData(name) {
  const path = join(dataDir, name);
  return { path, skip: !existsSync(path) && `needs the outside data "${name}" (RETRACE_DATA)` };
}

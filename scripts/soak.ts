// Kills the browser, the engine and the service worker under load, and counts what that costs.

import { parseArgs } from "node:util";
import { buildExtension } from "./build/all.ts";
import { Soak } from "./soak/rounds.ts";
import { Retrace } from "./support/retrace.ts";
import { say } from "./support/run.ts";

const { values } = parseArgs({
  options: { kills: { type: "string", default: "200" }, seed: { type: "string", default: "1" } },
});
const [kills, seed] = [Number(values.kills), Number(values.seed)];
if (!Number.isInteger(kills) || kills < 1) throw new Error("--kills takes a whole number above 0");
if (!Number.isInteger(seed)) throw new Error("--seed takes a whole number");

await buildExtension();
const retrace = await Retrace.launch({ args: Soak.BROWSER_ARGS });
try {
  const soak = await Soak.start(retrace, seed);
  const { lost, disagreements, errors } = soak.findings;
  for (let round = 1; round <= kills; round++) {
    const victim = await soak.round();
    const found = lost.length + disagreements.length + errors.length;
    say(`${round} of ${kills}: killed the ${victim}; ${found} findings so far`);
  }
  await soak.auditEverything();

  for (const finding of [...lost, ...disagreements, ...errors]) console.error(finding);
  console.table({
    ...soak.kills,
    "writes acknowledged": soak.ledger.acknowledged,
    "writes cut off by a kill": soak.ledger.unanswered,
    "acknowledged items lost": lost.length,
    "index disagreements": disagreements.length,
    "other errors": errors.length,
  });
  process.exitCode = lost.length + disagreements.length + errors.length === 0 ? 0 : 1;
} finally {
  await retrace.close();
}

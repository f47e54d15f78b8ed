// Writes the names of times in many languages, from the Unicode CLDR as Node.js has it. The result
// is committed, so that a search reads the same words whichever Node.js built it.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./support/paths.ts";

const LOCALES =
  "en de es fr it pt nl sv da nb fi pl cs ru uk tr el ar he fa hi id vi th zh zh-Hant ja ko";
const UNITS = ["day", "week", "month", "year"] as const;
/** One number of each plural form that any of them has. */
const COUNTS = [1, 2, 3, 5, 11, 21, 100];

function* phrases(tag: string): Generator<[sense: string, phrase: string]> {
  const locale = `${tag}-u-ca-gregory-nu-latn`;
  const relative = (numeric: "auto" | "always") => new Intl.RelativeTimeFormat(locale, { numeric });
  for (const unit of UNITS) {
    for (const back of [0, 1, 2]) {
      const named = relative("auto").format(-back, unit);
      if (named === relative("always").format(-back, unit)) continue;
      yield [`back ${unit} ${back}`, named];
      // People often leave out the article of "la semana pasada".
      const bare = named.replace(/^(\S{1,2} |l’)/, "");
      if (bare.includes(" ")) yield [`back ${unit} ${back}`, bare];
    }
    for (const count of COUNTS) {
      const ago = relative("always").format(-count, unit);
      yield /\d/.test(ago)
        ? [`ago ${unit} #`, ago.replace(/\d+/, "#")]
        : [`ago ${unit} ${count}`, ago];
    }
  }
  const format = (fields: Intl.DateTimeFormatOptions) =>
    new Intl.DateTimeFormat(locale, { ...fields, timeZone: "UTC" });
  for (let month = 1; month <= 12; month++) {
    const date = Date.UTC(2024, month - 1, 15);
    yield [`month ${month}`, format({ month: "long" }).format(date)];
    for (const length of tag === "en" ? (["short"] as const) : (["long", "short"] as const)) {
      // Beside a day, a month may be in another case, or be a number and a sign.
      const dated = format({ month: length, day: "numeric" }).formatToParts(date);
      const at = dated.findIndex(({ type }) => type === "month");
      const name = dated[at]?.value ?? "";
      const sign = dated[at + 1]?.value.match(/^\p{L}/u)?.[0];
      if (/^\d+$/.test(name) && sign) yield [`month ${month}`, name + sign];
      else if (/\p{L}/u.test(name) && (length === "long" || tag === "en"))
        yield [`month ${month}`, name];
    }
  }
  for (let day = 0; day < 7; day++) {
    yield [`weekday ${day}`, format({ weekday: "long" }).format(Date.UTC(2024, 0, 1 + day))];
  }
}

let table = `# Written by scripts/locale-times.ts, from the Unicode CLDR ${process.versions.cldr}.\n`;
for (const tag of LOCALES.split(" ")) {
  table += `\n[${tag.slice(0, 2)}]\n`;
  const senses = new Map<string, Set<string>>();
  for (const [sense, phrase] of phrases(tag)) {
    senses.set(sense, (senses.get(sense) ?? new Set<string>()).add(phrase));
  }
  for (const [sense, found] of senses) table += `${sense}: ${[...found].join(", ")}\n`;
}
writeFileSync(join(root, "crates/core/src/query/locale-times.txt"), table);

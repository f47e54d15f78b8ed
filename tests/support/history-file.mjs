// The browser's history API cannot add a past visit, so tests edit its database between two runs.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import openSqlite from "@sqlite.org/sqlite-wasm";

const MS_FROM_1601_TO_1970 = 11_644_473_600_000n;
/** A link that both starts and ends its chain of redirects. */
const PLAIN_LINK = 0x30000000;

const chromeTime = (time) => (BigInt(Math.round(time)) + MS_FROM_1601_TO_1970) * 1000n;

async function edit(profile, change) {
  const path = join(profile, "Default/History");
  const { capi, oo1 } = await openSqlite();
  capi.sqlite3_js_posix_create_file("/History", new Uint8Array(readFileSync(path)));
  const database = new oo1.DB("/History");
  database.transaction(change);
  writeFileSync(path, capi.sqlite3_js_db_export(database));
  database.close();
}

/** Each entry is `{url, title, times}`, with the latest time last. */
export function addToHistory(profile, entries) {
  return edit(profile, (database) => {
    const addUrl = database.prepare(
      "INSERT INTO urls(url, title, visit_count, last_visit_time) VALUES(?, ?, ?, ?)",
    );
    const addVisit = database.prepare(
      `INSERT INTO visits(url, visit_time, transition) SELECT max(id), ?, ${PLAIN_LINK} FROM urls`,
    );
    for (const { url, title, times } of entries) {
      addUrl.bind([url, title, times.length, chromeTime(times.at(-1))]).stepReset();
      for (const time of times) addVisit.bind([chromeTime(time)]).stepReset();
    }
    for (const statement of [addUrl, addVisit]) statement.finalize();
  });
}

/** Makes the visits from before `time` older by `ms`. */
export function ageHistory(profile, time, ms) {
  return edit(profile, (database) => {
    database.exec(`UPDATE urls SET last_visit_time = last_visit_time - ${ms * 1000}
        WHERE last_visit_time < ${chromeTime(time)};
      UPDATE visits SET visit_time = visit_time - ${ms * 1000}
        WHERE visit_time < ${chromeTime(time)}`);
  });
}

/** Loses an address's visits with no event, as a crash does. */
export function removeFromHistory(profile, url) {
  return edit(profile, (database) => {
    const sql = "DELETE FROM visits WHERE url IN (SELECT id FROM urls WHERE url = ?)";
    database.exec({ sql, bind: [url] });
    database.exec({ sql: "DELETE FROM urls WHERE url = ?", bind: [url] });
  });
}

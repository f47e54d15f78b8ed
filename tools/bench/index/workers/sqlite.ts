// SQLite's FTS5 without the text, built in memory and stored on its fastest OPFS backend.

import start, { type Database, type SAHPoolUtil } from "@sqlite.org/sqlite-wasm";
import { serve, TOP } from "../contender.ts";

const FILE = "/index.db";
const PUT = "INSERT OR REPLACE INTO pages(rowid, title, text) VALUES (?, ?, ?)";
const SEARCH = `SELECT rowid FROM pages WHERE pages MATCH ? ORDER BY rank LIMIT ${TOP}`;

const sqlite = await start();
let database: Database;
let pool: SAHPoolUtil;

serve({
  build(documents) {
    database = new sqlite.oo1.DB(":memory:");
    database.exec(
      "CREATE VIRTUAL TABLE pages USING fts5(title, text, content='', contentless_delete=1)",
    );
    const put = database.prepare(PUT);
    database.transaction(() => {
      for (const { id, title, text } of documents) put.bind([id, title, text]).stepReset();
    });
    put.finalize();
  },
  async store() {
    database.exec("INSERT INTO pages(pages) VALUES ('optimize'); VACUUM");
    pool = await sqlite.installOpfsSAHPoolVfs({});
    return pool.importDb(FILE, sqlite.capi.sqlite3_js_db_export(database));
  },
  async open() {
    pool = await sqlite.installOpfsSAHPoolVfs({});
    database = new pool.OpfsSAHPoolDb(FILE);
  },
  search({ kind, words }) {
    const match = words.map((word) => `"${word}"${kind === "exact" ? "" : "*"}`).join(" OR ");
    return database.selectValues(SEARCH, [match]);
  },
  async change({ id, title, text }) {
    database.exec({ sql: PUT, bind: [id, title, text] });
  },
  close() {
    database.close();
    pool.pauseVfs();
  },
});

// The pool's scheduling, with workers and a clock that move only when told to.

import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { EncoderPool } from "../extension/engine/encoder/pool.ts";

let workers;

class FakeWorker {
  tasks = [];

  constructor(_url, { name }) {
    this.name = name;
    workers.add(this);
  }

  postMessage(task) {
    this.tasks.push(task);
  }

  terminate() {
    workers.delete(this);
  }

  /** Answers its one task with the text as a number, twice. */
  finish(outcome) {
    assert.equal(this.tasks.length, 1);
    const { text } = this.tasks.pop();
    this.onmessage({ data: outcome ?? { values: Float32Array.of(text, text) } });
  }
}

const first = () => [...workers][0];
const running = () => [...workers].flatMap(({ tasks }) => tasks.map(({ text }) => text));
const numbers = (count) => Array.from({ length: count }, (_, index) => String(index));

function finishAll() {
  while (running().length > 0) [...workers].findLast(({ tasks }) => tasks.length > 0).finish();
}

beforeEach(() => {
  workers = new Set();
  globalThis.Worker = FakeWorker;
  mock.timers.enable({ apis: ["setTimeout", "Date"] });
});
afterEach(() => mock.timers.reset());

test("a query waits only for the passage that is running", async () => {
  const pool = new EncoderPool(2);
  pool.embedPassages(numbers(500));
  const query = pool.embedQuery("-1");
  assert.deepEqual(running(), ["0"]);
  first().finish();
  assert.deepEqual(running(), ["-1"]);
  first().finish();
  assert.deepEqual([...(await query)], [-1, -1]);
  assert.deepEqual(running(), ["1"]);
});

test("vectors keep their order when workers finish out of turn", async () => {
  const vectors = new EncoderPool(8).embedPassages(numbers(200));
  finishAll();
  const expected = numbers(200).flatMap((text) => [Number(text), Number(text)]);
  assert.deepEqual([...(await vectors)], expected);
});

test("only a large backlog uses more cores: half of them, and four at most", () => {
  for (const [cores, passages, expected] of [
    [16, 0, 0],
    [16, 30, 1],
    [1, 1000, 1],
    [4, 1000, 2],
    [64, 1000, 4],
  ]) {
    workers.clear();
    new EncoderPool(cores).embedPassages(numbers(passages));
    assert.equal(workers.size, expected, `${passages} passages on ${cores} cores`);
  }
});

test("small batches without a break add up to a backlog, which a break ends", () => {
  const pool = new EncoderPool(8);
  for (let batch = 0; batch < 20; batch++) {
    pool.embedPassages(numbers(16));
    finishAll();
  }
  assert.equal(workers.size, 4);
  mock.timers.tick(5_000);
  pool.embedPassages(numbers(16));
  assert.equal(workers.size, 1);
});

test("on battery one worker rests between passages, but not before a query", () => {
  const pool = new EncoderPool(8);
  pool.setOnBattery(true);
  pool.embedPassages(numbers(1000));
  assert.deepEqual(running(), ["0"]);
  first().finish();
  assert.deepEqual(running(), []);
  pool.embedQuery("-1");
  assert.deepEqual(running(), ["-1"]);
  first().finish();
  mock.timers.tick(50);
  assert.deepEqual(running(), ["1"]);
  pool.setOnBattery(false);
  assert.equal(running().length, 4);
});

test("the reranker starts when first needed, and idle workers are released", async () => {
  const pool = new EncoderPool(8);
  const names = () => [...workers].map(({ name }) => name);
  pool.embedQuery("1");
  assert.deepEqual(names(), ["embedder"]);
  const logit = pool.rerank("query", "passage");
  [...workers][1].finish({ values: Float32Array.of(2.5) });
  assert.equal(await logit, 2.5);
  mock.timers.tick(600_000);
  assert.deepEqual(names(), ["embedder"], "a busy worker stays");
  first().finish();
  mock.timers.tick(120_000);
  assert.deepEqual(names(), []);
});

test("a failure drops its own batch, and other work goes on in a new worker", async () => {
  const pool = new EncoderPool(2);
  const [doomed, other] = [pool.embedPassages(numbers(5)), pool.embedPassages(["7"])];
  const broken = first();
  broken.finish({ error: "unreachable" });
  await assert.rejects(doomed, { code: "model", message: "The local model failed: unreachable" });
  assert.ok(!workers.has(broken));
  assert.deepEqual(running(), ["7"]);
  finishAll();
  assert.deepEqual([...(await other)], [7, 7]);
});

test("closing ends the workers and rejects what is running or waiting", async () => {
  const pool = new EncoderPool(2);
  const calls = [pool.embedPassages(numbers(3)), pool.embedQuery("1"), pool.rerank("a", "b")];
  pool.close();
  assert.equal(workers.size, 0);
  await Promise.all(calls.map((call) => assert.rejects(call, { code: "cancelled" })));
});

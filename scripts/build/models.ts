// Fetches the published models, packs them for our encoder and bundles them.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { copyFile, mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { download, sha256Of } from "../support/download.ts";
import { root } from "../support/paths.ts";
import { run } from "../support/run.ts";

export interface PublishedModel {
  repository: string;
  revision: string;
  /** The sha256 of each file that is used. */
  files: Record<string, string>;
}

/** How the encoder runs a model. crates/engine/src/embedding/cards.rs has the rest of its card. */
interface ShippedModel extends PublishedModel {
  card: { tokenizer: keyof typeof TOKENIZER_FILES; pooling: "mean" | "first"; centred?: boolean };
}

const TOKENIZER_FILES = { wordPiece: "vocab.txt", unigram: "tokenizer.json" };
const VOCABULARY = "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3";

export const MODELS = {
  embedder: {
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    files: {
      "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
      "vocab.txt": VOCABULARY,
    },
    card: { tokenizer: "wordPiece", pooling: "mean" },
  },
  multilingual: {
    repository: "ibm-granite/granite-embedding-107m-multilingual",
    revision: "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    files: {
      "model.safetensors": "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
      "tokenizer.json": "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78",
    },
    card: { tokenizer: "unigram", pooling: "first", centred: true },
  },
  reranker: {
    repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
    revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    files: {
      "model.safetensors": "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
      "vocab.txt": VOCABULARY,
    },
    card: { tokenizer: "wordPiece", pooling: "first" },
  },
} satisfies Record<string, ShippedModel>;

/** The embedder as others run it, for tests and benchmarks to compare with. It is not shipped. */
export const ONNX_EXPORT: PublishedModel = {
  repository: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  files: {
    "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
  },
};

const crate = join(root, "crates/encoder");

/** The path of a checked file: in the folder that RETRACE_MODELS names, or else downloaded. */
export async function modelFile(model: PublishedModel, name: string): Promise<string> {
  const sha256 = model.files[name];
  if (!sha256) throw new Error(`No hash is pinned for ${name} of ${model.repository}`);
  const folder = process.env.RETRACE_MODELS;
  if (!folder) {
    const url = `https://huggingface.co/${model.repository}/resolve/${model.revision}/${name}`;
    return download({ url, sha256 });
  }
  const path = join(folder, model.repository, name);
  if (!existsSync(path)) throw new Error(`RETRACE_MODELS is set, but ${path} is missing`);
  if (sha256Of(await readFile(path)) !== sha256) {
    throw new Error(`${path} is not the file of revision ${model.revision} (sha256 ${sha256})`);
  }
  return path;
}

/** Runs the encoder's native command, compiling it if need be. */
export function runEncoder(...args: string[]): void {
  run("cargo", ["run", "--quiet", "--package", "retrace-encoder", "--", ...args]);
}

/** Where the token table of a packed model is, if it has one. */
export const tableOf = (path: string): string => path.replace(/bin$/, "tokens");

/** Changes with anything that could change how a model is packed. */
function packerHash(): string {
  const sources = readdirSync(join(crate, "src"), { recursive: true, encoding: "utf8" });
  const paths = sources.filter((it) => it.endsWith(".rs")).map((it) => join(crate, "src", it));
  const files = [...paths.sort(), join(root, "Cargo.lock")];
  return sha256Of(Buffer.concat(files.map((path) => readFileSync(path))));
}

/** Packs only when the model or the packer has changed, and then drops the older files. */
async function packed(role: keyof typeof MODELS): Promise<string> {
  const model: ShippedModel = MODELS[role];
  const folder = join(root, "target/models", role);
  const name = sha256Of(packerHash() + JSON.stringify(model));
  const path = join(folder, `${name}.bin`);
  if (existsSync(path)) return path;
  const checkpoint = await modelFile(model, "model.safetensors");
  const tokenizer = await modelFile(model, TOKENIZER_FILES[model.card.tokenizer]);
  await mkdir(folder, { recursive: true });
  const older = readdirSync(folder).filter((file) => !file.startsWith(name));
  for (const file of older) await rm(join(folder, file), { force: true });
  const partial = join(folder, `${name}.${process.pid}.bin`);
  runEncoder("pack", JSON.stringify(model.card), checkpoint, tokenizer, partial);
  if (existsSync(tableOf(partial))) await rename(tableOf(partial), tableOf(path));
  await rename(partial, path);
  return path;
}

/** The paths of the packed files. */
export async function packedModels(): Promise<Record<keyof typeof MODELS, string>> {
  return {
    embedder: await packed("embedder"),
    multilingual: await packed("multilingual"),
    reranker: await packed("reranker"),
  };
}

function credit([role, { repository, revision }]: [string, PublishedModel]): string {
  return `${role}.bin is https://huggingface.co/${repository}\n  at revision ${revision}.\n`;
}

export async function bundleModels(extensionDir: string): Promise<void> {
  const folder = join(extensionDir, "models");
  await mkdir(folder, { recursive: true });
  for (const [role, path] of Object.entries(await packedModels())) {
    await copyFile(path, join(folder, `${role}.bin`));
    if (existsSync(tableOf(path))) await copyFile(tableOf(path), join(folder, `${role}.tokens`));
  }
  await copyFile(join(crate, "MODEL-LICENSE.txt"), join(folder, "LICENSE.txt"));
  const notice = [
    ...Object.entries(MODELS).map(credit),
    "The multilingual model, with multilingual.tokens, comes from IBM's Granite Embedding team.",
    "The others come from the Sentence Transformers project and build on Microsoft's MiniLM.",
    "All are under the Apache License 2.0 (see LICENSE.txt).",
    "Retrace has changed them: the weights are quantised and rearranged.\n",
  ];
  await writeFile(join(folder, "NOTICE.txt"), notice.join("\n"));
}

// The browser's own language model, where it has one.

interface Message {
  role: string;
  content: string;
}

interface Session {
  promptStreaming(
    input: string,
    options: { signal: AbortSignal; responseConstraint?: object },
  ): ReadableStream<string>;
  destroy(): void;
}

interface LanguageModel {
  availability(): Promise<string>;
  create(options: { initialPrompts: Message[]; signal: AbortSignal }): Promise<Session>;
}

/** Only a model that is on the device already. Using one that is not would download it. */
export async function builtInModel(): Promise<LanguageModel | undefined> {
  const model = (globalThis as { LanguageModel?: LanguageModel }).LanguageModel;
  return (await model?.availability()) === "available" ? model : undefined;
}

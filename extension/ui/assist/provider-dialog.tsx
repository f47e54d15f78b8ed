// Chooses a provider and model. It says what will be sent, and to whom, before anything is.

import type { VNode } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { ModelChoice, ModelInfo, Preset, Providers } from "../../generated/protocol.ts";
import { builtInModel } from "../../shared/built-in-model.ts";
import { requestHost } from "../../shared/hosts.ts";
import { t } from "../../shared/i18n.ts";
import { codedError, request } from "../../shared/messages.ts";
import { useRequest } from "../hooks/index.ts";
import {
  Banner,
  Button,
  Field,
  FormDialog,
  formatBytes,
  plural,
  Select,
  TextInput,
  type Tone,
} from "../kit/index.ts";
import { configureAssist } from "./hooks.ts";

export type Purpose = "chat" | "embedding";

const BYTES_PER_TOKEN = 4;

function addressOf({ provider, server }: ModelChoice, { presets }: Providers): URL | null {
  const fixed = presets.find((preset) => preset.provider === provider)?.base;
  const address = URL.parse((provider === "compatible" ? server : fixed) ?? "");
  return address?.protocol.startsWith("http") ? address : null;
}

export function recipientOf(choice: ModelChoice, providers: Providers): string {
  return addressOf(choice, providers)?.host ?? t("assistYourServer");
}

interface Props {
  purpose: Purpose;
  current: ModelChoice | null;
  providers: Providers;
  onClose: () => void;
}

export function ProviderDialog({ purpose, current, providers, onClose }: Props): VNode {
  const embedding = purpose === "embedding";
  const known = (preset?: Preset): string[] =>
    (embedding ? preset?.embeddingModels : preset?.chatModels) ?? [];
  const defaults = (preset?: Preset): ModelChoice => ({
    provider: preset?.provider ?? "compatible",
    model: known(preset)[0] ?? "",
    server: preset?.provider === "compatible" ? preset.base : "",
  });
  const [hasBuiltIn, setHasBuiltIn] = useState(current?.provider === "builtIn");
  useEffect(() => void builtInModel().then((model) => model && setHasBuiltIn(true)), []);
  const offered = providers.presets
    .filter((one) => known(one)[0] || one.provider === "compatible")
    .filter((one) => one.provider !== "builtIn" || hasBuiltIn);
  const [choice, setChoice] = useState(current ?? defaults(offered[0]));
  const [key, setKey] = useState("");
  const [listed, setListed] = useState<ModelInfo[]>([]);
  const [busy, setBusy] = useState<string>();
  const [result, setResult] = useState<{ tone: Tone; text: string }>();
  const isOpen = useRef(true);
  const modelList = useId();
  const preset = offered.find(({ provider }) => provider === choice.provider);
  const ownServer = choice.provider === "compatible";
  const isBuiltIn = choice.provider === "builtIn";
  const address = addressOf(choice, providers);
  const hasKey = providers.keyed.includes(address?.origin ?? "");
  const typedKey = key.trim() || undefined;
  const reachable = isBuiltIn || Boolean(address && (ownServer || hasKey || typedKey));
  const complete = reachable && choice.model.trim() !== "";
  const retires = listed.find(({ id }) => id === choice.model)?.shutdownDate;

  /** The permission prompt needs the click, so nothing is awaited before it. */
  async function prepare(): Promise<void> {
    if (isBuiltIn) return;
    setResult(undefined);
    if (!(address && (await requestHost(address)))) {
      throw new Error(t("assistNoPermission", recipientOf(choice, providers)));
    }
  }

  async function attempt(name: string, action: () => Promise<string>): Promise<void> {
    setBusy(name);
    try {
      await prepare();
      setResult({ tone: "success", text: await action() });
    } catch (error) {
      setResult({ tone: "danger", text: codedError(error).message });
    }
    setBusy(undefined);
  }

  async function list(): Promise<string> {
    const models = await request("listModels", { choice, key: typedKey });
    setListed(models);
    return plural("assistListed", models.length);
  }

  async function test(): Promise<string> {
    await request("testProvider", { choice, embedding, key: typedKey });
    return t("assistWorks", isBuiltIn ? (preset?.name ?? "") : choice.model);
  }

  async function turnOn(): Promise<void> {
    await prepare();
    // The whole archive is about to be sent, so first see that it can be.
    if (embedding) await test();
    // The dialog can be cancelled while the prompt or the test is waiting.
    if (!isOpen.current) return;
    if (typedKey) await request("saveKey", { server: String(address), key: typedKey });
    await configureAssist({ [purpose]: choice });
  }

  function pick(picked?: Preset): void {
    setChoice(defaults(picked));
    setKey("");
    setListed([]);
    setResult(undefined);
  }

  return (
    <FormDialog
      wide
      title={t(`assistPurpose_${purpose}`)}
      submitLabel={t("assistTurnOn")}
      disabled={!complete}
      onSubmit={turnOn}
      onClose={() => {
        isOpen.current = false;
        onClose();
      }}
    >
      <div class="provider-fields">
        <Field label={t("assistProvider")}>
          <Select
            label={t("assistProvider")}
            value={preset}
            options={offered.map((value) => ({ value, label: value.name }))}
            onChange={pick}
          />
        </Field>
        {!isBuiltIn && (
          <Field label={t(ownServer ? "assistKeyOptional" : "assistKey")}>
            <TextInput
              type="password"
              value={key}
              placeholder={hasKey ? t("assistKeySaved") : ""}
              onInput={setKey}
            />
          </Field>
        )}
      </div>
      {choice.provider === "gemini" && <Banner tone="warning">{t("assistGeminiTerms")}</Banner>}
      {ownServer && (
        <Field label={t("assistServer")} hint={t("assistServerHint", location.origin)}>
          <TextInput value={choice.server} onInput={(server) => setChoice({ ...choice, server })} />
        </Field>
      )}
      <div class="provider-model">
        {!isBuiltIn && (
          <Field label={t("assistModel")}>
            <TextInput
              list={modelList}
              value={choice.model}
              onInput={(model) => setChoice({ ...choice, model })}
            />
          </Field>
        )}
        {!isBuiltIn && (
          <Button
            busy={busy === "list"}
            disabled={!reachable}
            onClick={() => attempt("list", list)}
          >
            {t("assistList")}
          </Button>
        )}
        <Button busy={busy === "test"} disabled={!complete} onClick={() => attempt("test", test)}>
          {t("assistTest")}
        </Button>
      </div>
      <datalist id={modelList}>
        {[...new Set([...known(preset), ...listed.map(({ id }) => id)])].map((id) => (
          <option key={id} value={id} />
        ))}
      </datalist>
      {retires && <Banner tone="warning">{t("assistRetires", choice.model, retires)}</Banner>}
      {result && <Banner tone={result.tone}>{result.text}</Banner>}
      {isBuiltIn ? (
        <p class="muted">{t("assistBuiltInAbout")}</p>
      ) : (
        <Disclosure embedding={embedding} recipient={recipientOf(choice, providers)} />
      )}
    </FormDialog>
  );
}

function Disclosure({ embedding, recipient }: { embedding: boolean; recipient: string }): VNode {
  const cost = useRequest("embeddingCost", embedding ? {} : null).value;
  const tokens = (bytes: number): string =>
    Math.ceil(bytes / BYTES_PER_TOKEN).toLocaleString(undefined, { maximumSignificantDigits: 2 });
  const lines = embedding
    ? [
        cost &&
          plural("assistSendsArchive", cost.items, formatBytes(cost.bytes), tokens(cost.bytes)),
        t("assistSendsNew"),
        t("assistSendsQueries"),
      ]
    : [t("assistSendsAsk"), t("assistSendsDeep"), t("assistSendsSummary")];
  return (
    <div class="disclosure">
      <h3>{t("assistWillSend", recipient)}</h3>
      <ul>{lines.map((line) => line && <li key={line}>{line}</li>)}</ul>
      <p class="muted small">{t("assistNeverSent")}</p>
    </div>
  );
}

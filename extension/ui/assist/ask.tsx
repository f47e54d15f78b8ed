// The Ask screen: a project's chat log and the question box.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { useRequest, useSettings } from "../hooks/index.ts";
import {
  Button,
  Checkbox,
  EmptyState,
  ErrorState,
  FormDialog,
  Icon,
  IconButton,
  isComposing,
  present,
} from "../kit/index.ts";
import { openApp } from "../search/index.ts";
import { ExchangeView } from "./exchange.tsx";
import { isRunning, stop, useChatLog } from "./hooks.ts";

export function Ask(): VNode {
  const settings = useSettings();
  const project = settings?.activeProject;
  const model = settings?.assist.chat?.model;
  const isRemote = !!model && settings?.assist.chat?.provider !== "builtIn";
  const { log, error } = useChatLog(project);
  const projects = useRequest("library", {}).value?.projects.length ?? 1;
  const [everywhere, setEverywhere] = useState(false);
  const [draft, setDraft] = useState("");
  const input = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  const running = log?.findLast(isRunning);

  async function send(event: Event): Promise<void> {
    event.preventDefault();
    if (running || !draft.trim()) return;
    setDraft("");
    const fields = { question: draft, project: everywhere ? undefined : project };
    await request("ask", { ...fields, after: log?.at(-1)?.id }).catch((failure) => {
      setDraft((typed) => typed || draft);
      throw failure;
    });
  }

  return (
    <div class="ask">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: keys must be able to scroll it */}
      <div class="ask-log" role="log" aria-label={t("assistLog")} tabIndex={0}>
        {error && <ErrorState error={error} />}
        {log?.length === 0 && <Welcome model={model} />}
        <div>
          {log?.map((exchange) => (
            <article class="exchange" key={exchange.id} aria-busy={isRunning(exchange)}>
              <p class="exchange-question" dir="auto">
                {exchange.question}
              </p>
              <ExchangeView exchange={exchange} inLog />
            </article>
          ))}
        </div>
      </div>
      <form class="ask-composer" onSubmit={send}>
        <div class="ask-field">
          <textarea
            ref={input}
            rows={1}
            dir="auto"
            value={draft}
            aria-label={t("assistQuestion")}
            placeholder={t(log?.length ? "assistAskAgain" : "assistAskFirst")}
            onInput={(event) => setDraft(event.currentTarget.value)}
            onKeyDown={(event) => {
              if (event.key === "Enter" && !event.shiftKey && !isComposing(event)) void send(event);
            }}
          />
          {running ? (
            <IconButton
              key="stop"
              icon="stop"
              label={t("assistStop")}
              onClick={() => stop(running)}
            />
          ) : (
            <IconButton
              type="submit"
              icon="send"
              label={t("assistSend")}
              disabled={!draft.trim()}
            />
          )}
        </div>
        <div class="ask-footer muted small">
          <Icon name={isRemote ? "sparkle" : "lock"} size={13} />
          <span class="grow truncate">
            {isRemote ? t("assistSendsTo", model) : t("assistOnDevice")}
          </span>
          {projects > 1 && (
            <Checkbox
              label={t("assistAllProjects")}
              checked={everywhere}
              onChange={setEverywhere}
            />
          )}
          {project !== undefined && Boolean(log?.length) && (
            <Button small variant="ghost" onClick={() => confirmClear(project)}>
              {t("assistClear")}
            </Button>
          )}
        </div>
      </form>
    </div>
  );
}

function Welcome({ model }: { model?: string }): VNode {
  const setUp = (
    <Button small onClick={() => openApp("#settings/providers")}>
      {t("assistSetUpProvider")}
    </Button>
  );
  return (
    <EmptyState icon="chat" title={t("assistWelcome")} actions={!model && setUp}>
      {t(model ? "assistWelcomeModel" : "assistWelcomeLocal")}
    </EmptyState>
  );
}

function confirmClear(project: number): void {
  present((close) => (
    <FormDialog
      danger
      title={t("assistClearTitle")}
      submitLabel={t("assistClear")}
      onSubmit={() => request("clearChatLog", { project })}
      onClose={close}
    >
      <p>{t("assistClearBody")}</p>
    </FormDialog>
  ));
}

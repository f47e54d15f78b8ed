// The state that Ask, deep search and summaries share.

import { useRef, useState } from "preact/hooks";
import type { AssistSettings, CodedError, Exchange } from "../../generated/protocol.ts";
import { codedError, request } from "../../shared/messages.ts";
import { readSettings } from "../../shared/settings.ts";
import { configure, useEngineEvent, useRequest, useSettings } from "../hooks/index.ts";

export function useProviderOn(): boolean {
  return Boolean(useSettings()?.assist.chat);
}

export async function configureAssist(changes: Partial<AssistSettings>): Promise<void> {
  await configure({ assist: { ...(await readSettings()).assist, ...changes } });
}

export function isRunning({ stage }: Exchange): boolean {
  return stage !== "done" && stage !== "cancelled";
}

export async function stop(exchange: Exchange | undefined): Promise<void> {
  if (exchange && isRunning(exchange)) await request("cancelExchange", { id: exchange.id });
}

/** A project's log, kept current while answers stream in, whichever page asked for them. */
export function useChatLog(project: number | undefined): { log?: Exchange[]; error?: CodedError } {
  const [live, setLive] = useState<Record<number, Exchange>>({});
  const stored = useRequest("chatLog", project === undefined ? null : { project }, () => false);
  useEngineEvent((heard) => {
    if (heard.type !== "assist" && heard.type !== "crashed") return;
    if (heard.type === "assist" && heard.event.type === "advanced") {
      const { event } = heard;
      setLive((known) => ({ ...known, [event.exchange.id]: event.exchange }));
    } else {
      setLive({});
      stored.reload();
    }
  });
  if (!stored.value) return { error: stored.error };
  const unchanged = stored.value.filter(({ id }) => !(id in live));
  const log = [...unchanged, ...Object.values(live)].filter((entry) => entry.project === project);
  return { log: log.sort((a, b) => a.time - b.time) };
}

interface Followed {
  exchange?: Exchange;
  error?: CodedError;
  /** Makes a request that answers with an exchange, and follows that exchange until then. */
  start: (question: string, send: () => Promise<Exchange>) => Promise<void>;
}

export function useExchange(): Followed {
  const [state, setState] = useState<Omit<Followed, "start">>({});
  const awaited = useRef<{ question: string; since: number }>(null);
  useEngineEvent((heard) => {
    if (heard.type !== "assist" || heard.event.type !== "advanced" || !awaited.current) return;
    const { exchange } = heard.event;
    const { question, since } = awaited.current;
    if (exchange.question === question && exchange.time >= since) setState({ exchange });
  });
  async function start(question: string, send: () => Promise<Exchange>): Promise<void> {
    const mine = { question: question.trim(), since: Date.now() };
    awaited.current = mine;
    setState({});
    const outcome = await Promise.all([send(), stop(state.exchange)]).then(
      ([exchange]) => ({ exchange }),
      (error) => ({ error: codedError(error) }),
    );
    if (awaited.current === mine) setState(outcome);
  }
  return { ...state, start };
}

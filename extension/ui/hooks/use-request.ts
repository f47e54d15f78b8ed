// Follows the engine's events, and keeps a request's reply current.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { CodedError, Event as EngineEvent } from "../../generated/protocol.ts";
import { onEngineEvent } from "../../shared/events.ts";
import {
  codedError,
  type Fields,
  isPassing,
  type Reply,
  RequestError,
  type RequestType,
  request,
} from "../../shared/messages.ts";
import { showError, withdrawError } from "../kit/toasts.tsx";
import { type Refresher, startRefresher } from "./refresher.ts";

export function useEngineEvent(listener: (event: EngineEvent) => void): void {
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => onEngineEvent((event) => latest.current(event)), []);
}

export interface Requested<T> {
  /** The latest reply. It stays while a newer one loads, so that nothing flickers. */
  value: T | undefined;
  error: CodedError | undefined;
  /** There is no answer yet to the current fields. */
  loading: boolean;
  reload: () => void;
}

/** Makes a request, and again when its fields or the archive change. `null` fields ask nothing. */
export function useRequest<T extends RequestType>(
  type: T,
  fields: Fields<T> | null,
  refreshOn: (event: EngineEvent) => boolean = (event) => event.type === "changed",
): Requested<Reply<T>> {
  const key = JSON.stringify([type, fields]);
  const [answer, setAnswer] = useState<{ key?: string; value?: Reply<T>; error?: CodedError }>({});
  const refresher = useRef<Refresher>(null);

  useEffect(() => {
    if (fields === null) return;
    refresher.current = startRefresher(async (stopped) => {
      const outcome = await request(type, fields, stopped).then(
        (value) => ({ value }),
        (error) => ({ error: codedError(error) }),
      );
      if (stopped.aborted) return;
      setAnswer((old) => ({ key, value: old.key === key ? old.value : undefined, ...outcome }));
      return "error" in outcome ? outcome.error : undefined;
    });
    return refresher.current.stop;
  }, [key]);

  const reload = (): void => refresher.current?.refresh();
  useEngineEvent((event) => refreshOn(event) && reload());
  const loading = fields !== null && answer.key !== key;
  const error = loading ? undefined : answer.error;

  // A view that never looks at the error still must not hide it.
  const errorRead = useRef(false);
  useEffect(() => {
    if (!error || errorRead.current) return;
    showError(new RequestError(error.code, error.message));
    if (isPassing(error)) return () => withdrawError(error.message);
  }, [error]);
  return {
    value: answer.value,
    loading,
    reload,
    get error() {
      errorRead.current = true;
      return error;
    },
  };
}

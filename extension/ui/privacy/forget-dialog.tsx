import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Filter, Item } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { useRequest } from "../hooks/index.ts";
import {
  Banner,
  Button,
  Checkbox,
  Dialog,
  ErrorState,
  FormDialog,
  Loading,
  plural,
  present,
  toast,
} from "../kit/index.ts";
import { openApp, readerRoute } from "../search/index.ts";
import { ForgetList } from "./forget-list.tsx";

interface ForgetDialogProps {
  /** Exactly these items. Otherwise, the hits of `query` or all that `filter` admits. */
  ids?: number[];
  query?: string;
  filter?: Filter;
  onClose: () => void;
}

function nameLoci(loci: Item[], done: string): void {
  present((close) => (
    <Dialog title={done} onClose={close} actions={<Button onClick={close}>{t("uiClose")}</Button>}>
      <p>{plural("privacyLociRemain", loci.length)}</p>
      <div class="cluster">
        {loci.map(({ id, title }) => (
          <Button key={id} icon="locus" onClick={() => openApp(readerRoute(id)).then(close)}>
            <bdi class="truncate">{title}</bdi>
          </Button>
        ))}
      </div>
    </Dialog>
  ));
}

async function forget(ids: number[], browserHistory: boolean): Promise<void> {
  const { forgotten, loci } = await request("forgetItems", { ids, browserHistory });
  const done = plural("privacyForgotten", forgotten);
  if (loci.length > 0) nameLoci(loci, done);
  else toast(done);
}

function OneItem({ id }: { id: number }): VNode {
  const item = useRequest("items", { ids: [id] }).value?.[0];
  return (
    <p class="forget-one">
      <bdi class="truncate">{item?.title || item?.url}</bdi>
      <span class="truncate muted small">{item?.site}</span>
    </p>
  );
}

export function ForgetDialog({ ids, query, filter = {}, onClose }: ForgetDialogProps): VNode {
  // Never refreshed: what is forgotten must be what the user was shown.
  const asked = useRequest("previewForget", ids ? null : { query, filter }, () => false);
  const candidates = ids?.map((id) => ({ id, ticked: true })) ?? asked.value?.candidates;
  const [chosen, setChosen] = useState<Set<number>>();
  const [browserHistory, setBrowserHistory] = useState(false);
  const ticked = chosen ?? new Set(candidates?.filter((row) => row.ticked).map(({ id }) => id));
  const only = ids?.length === 1 ? ids[0] : undefined;

  return (
    <FormDialog
      danger
      wide={only === undefined}
      title={t(only === undefined ? "privacyForgetMany" : "privacyForgetOne")}
      submitLabel={
        only === undefined ? plural("privacyForgetCount", ticked.size) : t("privacyForget")
      }
      disabled={ticked.size === 0}
      onSubmit={() => forget([...ticked], browserHistory)}
      onClose={onClose}
    >
      {asked.error ? (
        <ErrorState error={asked.error} onRetry={asked.reload} />
      ) : !candidates ? (
        <Loading />
      ) : only !== undefined ? (
        <OneItem id={only} />
      ) : candidates.length === 0 ? (
        <Banner>{t("privacyNothingMatches")}</Banner>
      ) : (
        <ForgetList candidates={candidates} ticked={ticked} onChange={setChosen} />
      )}
      {asked.value?.more && <Banner tone="warning">{t("privacyMoreHits")}</Banner>}
      <p class="muted">{t("privacyForgetEffect")}</p>
      <Checkbox
        label={t("privacyBrowserHistoryToo")}
        checked={browserHistory}
        onChange={setBrowserHistory}
      />
    </FormDialog>
  );
}

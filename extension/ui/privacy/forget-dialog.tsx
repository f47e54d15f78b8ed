// Shows what is about to be forgotten, and forgets exactly what is left ticked.

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Filter, ForgetCandidate, Hit, Item } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { request } from "../../shared/messages.ts";
import { useRequest } from "../hooks/index.ts";
import {
  Banner,
  Button,
  Checkbox,
  ErrorState,
  FormDialog,
  formatDate,
  formatDateTime,
  Loading,
  plural,
} from "../kit/index.ts";
import { ItemTicks } from "./item-ticks.tsx";
import { useNeverKeep } from "./never-keep.tsx";
import { reportForgotten } from "./report-forgotten.tsx";

interface ForgetDialogProps {
  /** Exactly these items. Otherwise `hits`, or else all that `filter` admits. */
  ids?: number[];
  /** The hits on show. */
  hits?: Hit[];
  /** Present when the search has more hits than those. */
  query?: string;
  /** With a time, only what was read in that time goes. */
  filter?: Filter;
  /** For a site or a time rather than a list in view: takes in the Trash, and no locus. */
  allReading?: boolean;
  /** Starts with "Never keep this again" ticked. */
  never?: boolean;
  onClose: () => void;
}

function OneItem({ id }: { id: number }): VNode {
  const item = useRequest("items", { ids: [id] }).value?.[0];
  const projects = item && item.places.length > 1 && t("privacyInProjects", item.places.length);
  return (
    <p class="forget-one">
      <bdi class="truncate">{item?.title || item?.url}</bdi>
      <span class="truncate muted small">{[item?.site, projects].filter(Boolean).join(" · ")}</span>
    </p>
  );
}

function onlyThatTime({ after = 0, before }: Filter): string {
  return before === undefined
    ? t("privacyOnlySince", formatDateTime(after))
    : t("privacyOnlyBetween", formatDate(after), formatDate(before - 1));
}

function onShow({ ids, hits }: ForgetDialogProps): ForgetCandidate[] | undefined {
  const candidate = (id: number, ticked: boolean): ForgetCandidate => ({
    id,
    ticked,
    inTrash: false,
  });
  return (
    ids?.map((id) => candidate(id, true)) ??
    hits?.map(({ id, foundBy }) => candidate(id, foundBy !== "meaning"))
  );
}

export function ForgetDialog(props: ForgetDialogProps): VNode {
  const { ids, query, filter = {}, allReading, onClose } = props;
  const [everyHit, setEveryHit] = useState(false);
  const given = useMemo(() => (everyHit ? undefined : onShow(props)), [everyHit]);
  // Never refreshed: what is forgotten must be what the user was shown.
  const asked = useRequest(
    "previewForget",
    given ? null : { query, filter, allReading },
    () => false,
  );
  const candidates = given ?? asked.value?.candidates;
  const byId = useMemo(() => new Map(candidates?.map((row) => [row.id, row])), [candidates]);
  const [choices, setChoices] = useState(new Map<number, boolean>());
  const listed = [...byId.keys()];
  const ticked = new Set(listed.filter((id) => choices.get(id) ?? byId.get(id)?.ticked));
  const [browserHistory, setBrowserHistory] = useState(false);
  const only = ids?.length === 1 ? ids[0] : undefined;
  const { after, before } = filter;
  const isTimed = after !== undefined || before !== undefined;
  const going = isTimed ? null : { ids: [...ticked] };
  const framing = useRequest("countFraming", going, () => false).value ?? 0;
  const site = allReading ? filter.site : undefined;
  const never = useNeverKeep([...ticked], { site, chosen: props.never });

  function remarks({ id, kind, firstSeen, seen }: Item): (string | false)[] {
    const isOutside = (time: number): boolean =>
      time < (after ?? 0) || time >= (before ?? Infinity);
    return [
      byId.get(id)?.inTrash === true && t("privacyInTrash"),
      byId.get(id)?.ticked === false && t("privacyByMeaning"),
      isTimed && kind === "locus" && t("privacyGoesWhole"),
      kind !== "locus" && [firstSeen, ...seen].some(isOutside) && t("privacyOtherTimesStay"),
    ];
  }

  async function forget(): Promise<void> {
    const keptOut = await never.apply();
    const reply = await request("forgetItems", { ids: [...ticked], browserHistory, after, before });
    const staysGone = browserHistory && reply.urls.length > 0 && t("privacyHistoryStaysGone");
    const note = [keptOut.note, staysGone].filter(Boolean).join(" ");
    const message = isTimed ? "privacyForgottenTime" : "privacyForgotten";
    reportForgotten(reply, message, { note, onUndone: keptOut.undo });
    keptOut.offerRest(listed);
  }

  const counted = plural(isTimed ? "privacyForgetTimeCount" : "privacyForgetCount", ticked.size);
  const listEveryHit = (
    <Button small onClick={() => setEveryHit(true)}>
      {t("privacyListEveryHit")}
    </Button>
  );
  return (
    <FormDialog
      danger
      wide={only === undefined}
      title={t(only === undefined ? "privacyForgetMany" : "privacyForgetOne")}
      submitLabel={only === undefined ? counted : t("privacyForget")}
      disabled={ticked.size === 0 || never.incomplete}
      onSubmit={forget}
      onClose={onClose}
    >
      {isTimed && <p>{onlyThatTime(filter)}</p>}
      {asked.error ? (
        <ErrorState error={asked.error} onRetry={asked.reload} />
      ) : !candidates ? (
        <Loading />
      ) : only !== undefined ? (
        <OneItem id={only} />
      ) : candidates.length === 0 ? (
        <Banner>{t("privacyNothingMatches")}</Banner>
      ) : (
        <ItemTicks
          {...{ ids: listed, ticked, remarks }}
          onChange={(next) => setChoices(new Map(listed.map((id) => [id, next.has(id)])))}
        />
      )}
      {framing > 0 && <p>{plural("privacyForgetFraming", framing)}</p>}
      {given && query && <Banner actions={listEveryHit}>{t("privacyHitsOnShow")}</Banner>}
      {asked.value?.more && <Banner tone="warning">{t("privacyMoreHits")}</Banner>}
      <p class="muted">
        {t("privacyForgetEffect")} {t("privacyForgetUndo")}
      </p>
      {never.fields}
      <Checkbox
        label={t("privacyBrowserHistoryToo")}
        hint={isTimed && t("privacyBrowserHistoryTimeHint")}
        checked={browserHistory}
        onChange={setBrowserHistory}
      />
    </FormDialog>
  );
}

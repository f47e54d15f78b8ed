// The Trash, as a card for each day and reason.

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { TrashGroup } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { useRequest } from "../hooks/index.ts";
import {
  EmptyState,
  ErrorState,
  formatDate,
  formatDateTime,
  Icon,
  Loading,
  plural,
} from "../kit/index.ts";
import { ItemTicks } from "../privacy/item-ticks.tsx";
import { TrashActions } from "./trash-actions.tsx";

function Group({ group, startsOpen }: { group: TrashGroup; startsOpen: boolean }): VNode {
  const { reason, at, expiresAt, ids } = group;
  const [open, setOpen] = useState(startsOpen);
  const [chosen, setChosen] = useState(new Set<number>());
  const ticked = useMemo(() => chosen.intersection(new Set(ids)), [chosen, ids]);
  const title = t(`trashReason_${reason}`);
  const fate = expiresAt === null ? t("trashStays") : t("trashExpires", formatDate(expiresAt));
  const someTicked = open && ticked.size > 0;
  return (
    <section class="card trash-group" aria-label={title}>
      <header>
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon name={open ? "chevronDown" : "chevronRight"} size={14} />
          <span class="grow">
            <span class="field-label">{title}</span>
            <span class="field-hint">
              {[plural("libraryItems", ids.length), formatDateTime(at), fate].join(" · ")}
            </span>
          </span>
        </button>
        <TrashActions
          ids={someTicked ? [...ticked] : ids}
          scope={someTicked ? "ticked" : "group"}
        />
      </header>
      {open && <ItemTicks ids={ids} ticked={ticked} onChange={setChosen} />}
    </section>
  );
}

export function TrashScreen(): VNode {
  const { value: groups, error, reload } = useRequest("trash", {});
  return (
    <div class="stack">
      <div class="cluster">
        <h1 class="grow">{t("trashTitle")}</h1>
        {groups && groups.length > 1 && (
          <TrashActions ids={groups.flatMap(({ ids }) => ids)} scope="all" />
        )}
      </div>
      {error ? (
        <ErrorState error={error} onRetry={reload} />
      ) : !groups ? (
        <Loading />
      ) : groups.length === 0 ? (
        <EmptyState icon="trash" title={t("trashEmpty")}>
          {t("trashEmptyHint")}
        </EmptyState>
      ) : (
        <>
          <p class="muted">{t("trashHint")}</p>
          {groups.map((group, index) => (
            <Group
              key={`${group.reason} ${new Date(group.at).toDateString()}`}
              group={group}
              startsOpen={index === 0}
            />
          ))}
        </>
      )}
    </div>
  );
}

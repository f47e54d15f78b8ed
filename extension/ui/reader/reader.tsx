import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Reading } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { useRequest } from "../hooks/index.ts";
import {
  Banner,
  Button,
  EmptyState,
  ErrorState,
  Loading,
  MenuButton,
  plural,
} from "../kit/index.ts";
import { crystallise, itemEntries, saveLocusFile } from "../library/item-actions.tsx";
import type { Shelves } from "../library/use-library.ts";
import { isWebUrl, openHit, titleOf } from "../search/index.ts";
import { Blocks } from "./blocks.tsx";
import { ItemHeader } from "./item-header.tsx";
import { LocusEditor } from "./locus-editor.tsx";
import { MatchStepper } from "./match-stepper.tsx";
import { type Place, showPassage } from "./passage.ts";
import { Related } from "./related.tsx";
import { Turns } from "./turns.tsx";
import "./reader.css";

interface ReaderProps extends Place {
  id: number;
  query: string | undefined;
  shelves: Shelves;
  onBack: () => void;
}

/** The stored copy of an item. */
export function Reader(props: ReaderProps): VNode {
  const { value, error, reload } = useRequest("read", { id: props.id, query: props.query });
  if (value) {
    return (
      <>
        {error && <Banner tone="danger">{error.message}</Banner>}
        <OpenItem {...props} reading={value} />
      </>
    );
  }
  if (error) return <ErrorState error={error} onRetry={reload} />;
  if (value === undefined) return <Loading />;
  const back = <Button onClick={props.onBack}>{t("readerToLibrary")}</Button>;
  return (
    <EmptyState icon="page" title={t("readerGone")} actions={back}>
      {t("readerGoneHint")}
    </EmptyState>
  );
}

function OpenItem(props: ReaderProps & { reading: Reading }): VNode {
  const { reading, shelves, turn, at, to, onBack } = props;
  const { item, parts } = reading;
  const scroller = useRef<HTMLElement>(null);
  const [chosen, setChosen] = useState(new Set<number>());
  const [editing, setEditing] = useState(false);
  const turns = chosen.size > 0 ? [...chosen].sort((a, b) => a - b) : undefined;

  useLayoutEffect(() => {
    if (!scroller.current || editing) return;
    showPassage(scroller.current, { turn, at, to });
    // So that the arrows and the space bar scroll the text.
    scroller.current.focus({ preventScroll: true });
  }, [turn, at, to, editing]);

  useLayoutEffect(() => {
    document.title = `${titleOf(item)} · ${t("appName")}`;
    return () => {
      document.title = t("appName");
    };
  }, [item.title]);

  function leaveOnEscape(event: KeyboardEvent): void {
    if (event.key === "Escape" && !editing) onBack();
  }

  return (
    <>
      <div class="reader-bar">
        <Button small variant="ghost" icon="back" onClick={onBack}>
          {t("readerBack")}
        </Button>
        <span class="grow" />
        {!editing && <MatchStepper scroller={scroller} content={reading} />}
        {item.kind === "locus" && !editing && (
          <>
            <Button small icon="edit" onClick={() => setEditing(true)}>
              {t("readerEdit")}
            </Button>
            <Button small icon="download" onClick={() => saveLocusFile(item.id)}>
              {t("librarySaveLocus")}
            </Button>
          </>
        )}
        {(item.kind === "page" || item.kind === "conversation") && (
          <Button
            small
            icon="locus"
            variant={turns ? "primary" : "default"}
            title={t("readerCrystalliseHint")}
            onClick={() => crystallise(item.id, turns)}
          >
            {turns ? plural("readerCrystalliseTurns", turns.length) : t("readerCrystallise")}
          </Button>
        )}
        {isWebUrl(item.url) && (
          <Button small icon="external" onClick={() => openHit(item, "")}>
            {t("readerOriginal")}
          </Button>
        )}
        <MenuButton
          small
          label={t("searchActions")}
          entries={itemEntries({ ids: [item.id], item }, shelves)}
        />
      </div>
      <section
        ref={scroller}
        class="reader"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
        tabIndex={0}
        aria-label={t("readerCopy")}
        onKeyDown={leaveOnEscape}
      >
        <article>
          {editing ? (
            <LocusEditor locus={item} onDone={() => setEditing(false)} />
          ) : (
            <>
              <ItemHeader item={item} shelves={shelves} />
              {item.turns ? (
                <Turns turns={item.turns} parts={parts} chosen={chosen} onChoose={setChosen} />
              ) : item.kind === "visit" ? (
                <EmptyState icon="globe" title={t("readerNoText")}>
                  {t("readerNoTextHint")}
                </EmptyState>
              ) : (
                <div data-part="0">
                  <Blocks blocks={parts[0] ?? []} />
                </div>
              )}
            </>
          )}
        </article>
        <Related id={item.id} />
      </section>
    </>
  );
}

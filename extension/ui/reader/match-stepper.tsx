// The reader's buttons for the previous and next match.

import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { IconButton, plural } from "../kit/index.ts";
import { unfold } from "./passage.ts";

const LINE = "th, td, [data-start]";

interface MatchStepperProps {
  scroller: RefObject<HTMLElement | null>;
  /** The marks are counted again whenever this changes. */
  content: unknown;
}

/** A phrase that runs through a change of style is several marks with nothing between them. */
function goesOn(before: Element | undefined, mark: Element): boolean {
  if (!before || before.closest(LINE) !== mark.closest(LINE)) return false;
  const between = new Range();
  between.setStartAfter(before);
  between.setEndBefore(mark);
  return String(between) === "";
}

/** Counts the matches in the reader, and steps through them. */
export function MatchStepper({ scroller, content }: MatchStepperProps): VNode | null {
  const [marks, setMarks] = useState<Element[]>([]);
  const [current, setCurrent] = useState<number>();
  useLayoutEffect(() => {
    const all = [...(scroller.current?.querySelectorAll(".prose mark") ?? [])];
    setMarks(all.filter((mark, at) => !goesOn(all[at - 1], mark)));
  }, [content]);
  if (marks.length === 0) return null;

  function step(by: number): void {
    const top = scroller.current?.getBoundingClientRect().top ?? 0;
    const firstInView = marks.findIndex((mark) => mark.getBoundingClientRect().top >= top);
    const from = current ?? Math.max(firstInView, 0) - Math.max(by, 0);
    const next = (from + by + marks.length) % marks.length;
    marks[current ?? -1]?.removeAttribute("aria-current");
    marks[next]?.setAttribute("aria-current", "true");
    unfold(marks[next]);
    marks[next]?.scrollIntoView({ block: "center" });
    setCurrent(next);
  }

  return (
    <div class="match-stepper">
      <span class="muted small" role="status">
        {current === undefined
          ? plural("readerMatches", marks.length)
          : t("readerMatchOf", current + 1, marks.length)}
      </span>
      <IconButton small icon="chevronUp" label={t("readerPrevious")} onClick={() => step(-1)} />
      <IconButton small icon="chevronDown" label={t("readerNext")} onClick={() => step(1)} />
    </div>
  );
}

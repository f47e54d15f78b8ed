// The reader's buttons for the previous and next match.

import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { IconButton, plural } from "../kit/index.ts";
import { unfold } from "./passage.ts";

interface MatchStepperProps {
  scroller: RefObject<HTMLElement | null>;
  /** The marks are counted again whenever this changes. */
  content: unknown;
}

/** Counts the marked words in the reader, and steps through them. */
export function MatchStepper({ scroller, content }: MatchStepperProps): VNode | null {
  const [marks, setMarks] = useState<Element[]>([]);
  const [current, setCurrent] = useState<number>();
  useLayoutEffect(() => {
    setMarks([...(scroller.current?.querySelectorAll(".prose mark") ?? [])]);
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

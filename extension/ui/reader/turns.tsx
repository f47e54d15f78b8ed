// A chat's turns in the reader.

import { Fragment, type VNode } from "preact";
import type { Block, Turn } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { formatDateTime } from "../kit/index.ts";
import { Blocks } from "./blocks.tsx";

interface TurnsProps {
  turns: Turn[];
  parts: Block[][];
  /** The turns picked for a note. */
  chosen: Set<number>;
  /** Absent where turns cannot be picked. */
  onChoose?: (chosen: Set<number>) => void;
}

export function Turns({ turns, parts, chosen, onChoose }: TurnsProps): VNode {
  return (
    <div class="turns" data-choosing={chosen.size > 0 || undefined}>
      {turns.map(({ role, time, gapBefore }, index) => (
        <Fragment key={index}>
          {gapBefore && <p class="turn-gap">{t("readerGap")}</p>}
          <div class="turn" data-role={role} data-part={index}>
            <div class="turn-head">
              <strong>{t(`readerRole_${role}`)}</strong>
              <span class="grow muted">{time !== undefined && formatDateTime(time)}</span>
              {onChoose && (
                <input
                  type="checkbox"
                  title={t("readerChooseTurn", index + 1)}
                  aria-label={t("readerChooseTurn", index + 1)}
                  checked={chosen.has(index)}
                  onChange={() => onChoose(chosen.symmetricDifference(new Set([index])))}
                />
              )}
            </div>
            <Blocks blocks={parts[index] ?? []} />
          </div>
        </Fragment>
      ))}
    </div>
  );
}

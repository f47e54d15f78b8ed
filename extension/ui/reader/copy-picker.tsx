// Says that an item has dated copies beside its main text, and switches between them.

import type { VNode } from "preact";
import type { DatedCopy } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { Banner, formatDateTime, plural, Select } from "../kit/index.ts";

interface CopyPickerProps {
  copies: DatedCopy[];
  /** The main text is on show when this is undefined. */
  shown: number | undefined;
  onChange: (shown: number | undefined) => void;
}

function nameOf({ time, turns }: DatedCopy, index: number): string {
  const name = t(turns.length > 0 ? "readerBranchNumber" : "readerCopyNumber", index + 1);
  return time > 0 ? `${name}: ${formatDateTime(time)}` : name;
}

export function CopyPicker({ copies, shown, onChange }: CopyPickerProps): VNode {
  const options = [
    { value: undefined, label: t("readerMainText") },
    ...copies.map((copy, value) => ({ value, label: nameOf(copy, value) })),
  ];
  const isBranch = (copies[shown ?? 0]?.turns.length ?? 0) > 0;
  const picker = (
    <Select label={t("readerWhichCopy")} value={shown} options={options} onChange={onChange} />
  );
  return (
    <Banner actions={picker}>
      {shown === undefined
        ? plural(isBranch ? "readerHasBranches" : "readerHasCopies", copies.length)
        : t(isBranch ? "readerShowsBranch" : "readerShowsCopy")}
    </Banner>
  );
}

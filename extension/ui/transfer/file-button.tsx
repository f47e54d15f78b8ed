// The control that chooses files to import.

import type { VNode } from "preact";
import type { ButtonProps } from "../kit/index.ts";
import { Icon } from "../kit/index.ts";

interface FileButtonProps extends Pick<ButtonProps, "variant" | "small" | "icon"> {
  label: string;
  multiple?: boolean;
  onChoose: (files: File[]) => void;
}

/** A file input that looks like a button. */
export function FileButton(props: FileButtonProps): VNode {
  const { label, multiple, onChoose, variant = "default", small, icon } = props;
  return (
    <label class="button file-button" data-variant={variant} data-small={small || undefined}>
      {icon && <Icon name={icon} size={small ? 14 : 16} />}
      {label}
      <input
        type="file"
        class="visually-hidden"
        multiple={multiple}
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          // Otherwise choosing the same file again would not count as a change.
          currentTarget.value = "";
          if (files.length > 0) onChoose(files);
        }}
      />
    </label>
  );
}

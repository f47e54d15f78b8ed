// The two small dialogs behind every create, rename and delete.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { Field, FormDialog, present, TextInput } from "../kit/index.ts";

interface NamePrompt {
  title: string;
  hint?: string;
  /** The name so far, when renaming. */
  current?: string;
  save: (name: string) => Promise<unknown>;
}

function NameDialog(props: NamePrompt & { onClose: () => void }): VNode {
  const [name, setName] = useState(props.current ?? "");
  const field = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => field.current?.querySelector("input")?.select(), []);
  return (
    <FormDialog
      title={props.title}
      submitLabel={t(props.current === undefined ? "libraryCreate" : "libraryRename")}
      disabled={name.trim() === ""}
      onSubmit={() => props.save(name.trim())}
      onClose={props.onClose}
    >
      <div ref={field}>
        <Field label={t("libraryName")} hint={props.hint}>
          <TextInput value={name} onInput={setName} />
        </Field>
      </div>
    </FormDialog>
  );
}

export function askName(prompt: NamePrompt): void {
  present((close) => <NameDialog {...prompt} onClose={close} />);
}

export function askToDelete(name: string, effects: string[], remove: () => Promise<unknown>): void {
  present((close) => (
    <FormDialog
      danger
      title={t("libraryDeleteNamed", name)}
      submitLabel={t("libraryDelete")}
      onSubmit={remove}
      onClose={close}
    >
      {effects.map((effect) => (
        <p key={effect}>{effect}</p>
      ))}
    </FormDialog>
  ));
}

// Form controls, and the sections and rows that lay them out on the settings page.

import type { ComponentChildren, InputHTMLAttributes, VNode } from "preact";
import { useId } from "preact/hooks";
import { Icon } from "./icon.tsx";

export interface Choice<T> {
  value: T;
  label: string;
}

interface ChoiceProps<T> {
  /** The accessible name. It is not shown: put the control in a `Field` or `SettingRow`. */
  label: string;
  value: T;
  options: readonly Choice<T>[];
  onChange: (value: T) => void;
  disabled?: boolean;
}

/** Values may be of any type, and are compared with `===`. */
export function Select<T>({ label, value, options, onChange, disabled }: ChoiceProps<T>): VNode {
  return (
    <span class="select">
      <select
        aria-label={label}
        disabled={disabled}
        onChange={({ currentTarget }) => {
          const chosen = options[currentTarget.selectedIndex];
          if (chosen) onChange(chosen.value);
        }}
      >
        {options.map((option) => (
          <option key={option.label} selected={option.value === value}>
            {option.label}
          </option>
        ))}
      </select>
      <Icon name="chevronDown" size={14} />
    </span>
  );
}

/** A few choices side by side. */
export function Segmented<T>({ label, value, options, onChange, disabled }: ChoiceProps<T>): VNode {
  const name = useId();
  return (
    <div class="segmented" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.label}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            disabled={disabled}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}

interface Labelled {
  label: string;
  hint?: ComponentChildren;
}

interface ToggleProps extends Labelled {
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
}

/** A whole settings row with a switch. It shows `checked`, so a refused change never looks made. */
export function Toggle({ label, hint, checked, onChange, disabled }: ToggleProps): VNode {
  const id = useId();
  return (
    <div class="setting-row">
      <div class="grow">
        <label class="field-label" for={id}>
          {label}
        </label>
        <div class="field-hint" id={`${id}-hint`}>
          {hint}
        </div>
      </div>
      <button
        id={id}
        type="button"
        role="switch"
        class="switch"
        aria-checked={checked}
        aria-describedby={`${id}-hint`}
        disabled={disabled}
        onClick={() => onChange(!checked)}
      />
    </div>
  );
}

export function Checkbox({ label, hint, checked, onChange, disabled }: ToggleProps): VNode {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={checked}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span class="grow">
        {label}
        <span class="field-hint">{hint}</span>
      </span>
    </label>
  );
}

type TextInputProps = Omit<InputHTMLAttributes<HTMLInputElement>, "onInput"> & {
  value: string;
  /** The id of a `<datalist>`. */
  list?: string;
  onInput: (value: string) => void;
};

export function TextInput({ onInput, ...rest }: TextInputProps): VNode {
  return (
    <input
      class="input"
      dir="auto"
      autocomplete="off"
      {...(rest as InputHTMLAttributes<HTMLInputElement>)}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}

/** A label above one control, with a hint or an error beneath. */
export function Field(props: Labelled & { error?: string; children: ComponentChildren }): VNode {
  return (
    <div class="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label>
        <span class="field-label">{props.label}</span>
        {props.children}
      </label>
      <div class="field-hint">{props.hint}</div>
      {props.error && (
        <div class="field-error" role="alert">
          {props.error}
        </div>
      )}
    </div>
  );
}

/** A label and hint on the left, controls on the right. */
export function SettingRow(props: Labelled & { children?: ComponentChildren }): VNode {
  return (
    <div class="setting-row">
      <div class="grow">
        <div class="field-label">{props.label}</div>
        <div class="field-hint">{props.hint}</div>
      </div>
      <div class="cluster">{props.children}</div>
    </div>
  );
}

interface SectionProps {
  title: string;
  description?: ComponentChildren;
  children: ComponentChildren;
}

/** A titled card. Each direct child becomes a padded row. */
export function SettingsSection({ title, description, children }: SectionProps): VNode {
  return (
    <section class="settings-section">
      <h2>{title}</h2>
      {description && <p class="muted">{description}</p>}
      <div class="card">{children}</div>
    </section>
  );
}

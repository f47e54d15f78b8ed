// Menus that work by pointer and by keyboard.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, type ButtonProps } from "./button.tsx";
import { Icon, type IconName } from "./icon.tsx";
import { present } from "./modal.tsx";
import { type Anchor, Popover } from "./popover.tsx";

export interface MenuItem {
  label: string;
  icon?: IconName;
  /** A shortcut or a count, shown at the end of the line. */
  hint?: string;
  /** Set on every item of a group to choose one from. */
  checked?: boolean;
  danger?: boolean;
  run?: () => unknown;
  /** A further menu, which takes this one's place. */
  entries?: MenuEntry[];
}

/** `false` is left out, so that an entry can be written as `condition && {…}`. */
export type MenuEntry = MenuItem | "separator" | false;

interface MenuProps {
  label: string;
  anchor: Anchor;
  entries: MenuEntry[];
  onClose: () => void;
}

function itemsOf(menu: HTMLElement | null): HTMLElement[] {
  return [...(menu?.querySelectorAll("button") ?? [])];
}

/** The item that a key moves the focus to. A letter moves to the next one that starts with it. */
function itemForKey(items: HTMLElement[], key: string): HTMLElement | undefined {
  const at = items.findIndex((item) => item.matches(":focus"));
  if (key === "ArrowDown") return items[(at + 1) % items.length];
  if (key === "ArrowUp") return items.at(Math.max(at, 0) - 1);
  if (key === "Home") return items[0];
  if (key === "End") return items.at(-1);
  if (key.length > 1) return undefined;
  return [...items.slice(at + 1), ...items].find((item) =>
    item.textContent?.toLowerCase().startsWith(key.toLowerCase()),
  );
}

function Menu({ label, anchor, entries, onClose }: MenuProps): VNode {
  const [path, setPath] = useState<MenuItem[]>([]);
  const menu = useRef<HTMLDivElement>(null);
  const parent = path.at(-1);
  const shown = (parent?.entries ?? entries).filter((entry) => entry !== false);

  useLayoutEffect(() => {
    const items = itemsOf(menu.current);
    (items.find((item) => item.ariaChecked === "true") ?? items[parent ? 1 : 0])?.focus();
  }, [parent]);

  function choose(item: MenuItem): void {
    if (item.entries) {
      setPath([...path, item]);
      return;
    }
    // Closing first gives the focus back, so that a dialog opened next returns it there too.
    menu.current?.closest("dialog")?.close();
    onClose();
    item.run?.();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const focused = event.target as HTMLElement;
    const next = itemForKey(itemsOf(menu.current), event.key);
    if (next) next.focus();
    else if (event.key === "ArrowLeft") setPath(path.slice(0, -1));
    else if (event.key === "ArrowRight" && focused.ariaHasPopup) focused.click();
    else if (event.key === "Tab") onClose();
    else return;
    event.preventDefault();
  }

  return (
    <Popover label={label} anchor={anchor} onClose={onClose}>
      <div ref={menu} class="menu" role="menu" aria-label={label} onKeyDown={onKeyDown}>
        {parent && (
          <MenuLine
            item={{ label: parent.label, icon: "back" }}
            onChoose={() => setPath(path.slice(0, -1))}
          />
        )}
        {parent && <hr />}
        {shown.map((entry, index) =>
          entry === "separator" ? (
            <hr key={index} />
          ) : (
            <MenuLine key={index} item={entry} onChoose={() => choose(entry)} />
          ),
        )}
      </div>
    </Popover>
  );
}

function MenuLine({ item, onChoose }: { item: MenuItem; onChoose: () => void }): VNode {
  const role =
    item.checked === undefined
      ? ({ role: "menuitem" } as const)
      : ({ role: "menuitemradio", "aria-checked": item.checked } as const);
  return (
    <button
      type="button"
      {...role}
      aria-haspopup={item.entries && "menu"}
      data-danger={item.danger || undefined}
      onClick={onChoose}
      onMouseMove={(event) => event.currentTarget.focus({ preventScroll: true })}
    >
      {item.icon && <Icon name={item.icon} />}
      <bdi class="grow truncate">{item.label}</bdi>
      {item.hint && <span class="muted small">{item.hint}</span>}
      {item.checked && <Icon name="check" size={14} />}
      {item.entries && <Icon name="chevronRight" size={14} />}
    </button>
  );
}

export function showMenu(label: string, anchor: Anchor, entries: MenuEntry[]): void {
  present((close) => <Menu label={label} anchor={anchor} entries={entries} onClose={close} />);
}

/** With no children it is an icon button named `label`. */
export function MenuButton(props: ButtonProps & { label: string; entries: MenuEntry[] }): VNode {
  const { label, entries, children, ...rest } = props;
  const [anchor, setAnchor] = useState<Element>();
  const iconOnly = { class: "icon-button", icon: "more", "aria-label": label } as const;
  return (
    <>
      <Button
        variant="ghost"
        title={label}
        {...(children ? {} : iconOnly)}
        {...rest}
        aria-haspopup="menu"
        aria-expanded={anchor !== undefined}
        onClick={(event) => setAnchor(event.currentTarget)}
      >
        {children && <bdi class="truncate">{children}</bdi>}
        {children && <Icon name="chevronDown" size={14} />}
      </Button>
      {anchor && <Menu {...{ label, anchor, entries }} onClose={() => setAnchor(undefined)} />}
    </>
  );
}

// The icons, as inline SVG.

import type { VNode } from "preact";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";
const FRAME = "M6 4h12a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z";
const TRAY = "M4 15v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3";

/** Strokes on a 24-unit grid. */
const PATHS = {
  alert: "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.2",
  back: "M19 12H5M11 6l-6 6 6 6",
  chat: "M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-5l-5 4v-4a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4z",
  check: "m5 12.5 4.5 4.5L19 7",
  chevronDown: "m7 10 5 5 5-5",
  chevronLeft: "m14 7-5 5 5 5",
  chevronRight: "m10 7 5 5-5 5",
  chevronUp: "m7 14 5-5 5 5",
  clock: `${RING}M12 7.5V12l3 2`,
  close: "m6 6 12 12M18 6 6 18",
  copy: "M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zM5 15l-1-1V6a2 2 0 0 1 2-2h8l1 1",
  download: `${TRAY}M12 4v11M7.5 10.5 12 15l4.5-4.5`,
  edit: "m4 20 1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  expand: "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
  external: "M14 4h6v6M20 4l-9 9M18 14v4a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2h4",
  eye: "M2.5 12S6 5.5 12 5.5 21.5 12 21.5 12 18 18.5 12 18.5 2.5 12 2.5 12zM12 9.2a2.8 2.8 0 1 0 .01 0",
  filter: "M4 7h16M7 12h10M10 17h4",
  globe: `${RING}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18z`,
  help: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.8 2.1c-.8.5-1.3 1-1.3 1.9M12 16.6v.2`,
  info: `${RING}M12 11v5.5M12 7.6v.2`,
  keyboard: `${FRAME}M8 15.5h8M7.5 9.5h.2M12 9.5h.2M16.3 9.5h.2`,
  layers: "m12 4 9 5-9 5-9-5zM3 14.5l9 5 9-5",
  letters: "M2 18 7 5l5 13M3.7 14h6.6M22 11v7M18.5 11a3.5 3.5 0 1 0 .01 0",
  lock: "M7 10h10a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-6a2 2 0 0 1 2-2zM8 10V8a4 4 0 0 1 8 0v2",
  locus:
    "M6 4h12a2 2 0 0 1 2 2v8l-6 6H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM20 14h-4a2 2 0 0 0-2 2v4M8 9h8M8 13h2.5",
  more: "M5 11.5v1h1v-1zM11.5 11.5v1h1v-1zM18 11.5v1h1v-1z",
  page: "M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM9 12h6M9 16h4",
  panel: `${FRAME}M15 4v16`,
  pause: "M9 6v12M15 6v12",
  play: "M8 5.5v13L18.5 12z",
  plus: "M12 5v14M5 12h14",
  project: "M3 7a2 2 0 0 1 2-2h4l2.5 3H19a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  reader: "M12 7C10 5 6 4.5 3 5v13c3-.5 7 0 9 2 2-2 6-2.5 9-2V5c-3-.5-7 0-9 2zM12 7v13",
  refresh: "M19.5 14a8 8 0 1 1-1-6.5L20 9.5M20 4.5v5h-5",
  room: "M6 20V5a1 1 0 0 1 1-1h10a1 1 0 0 1 1 1v15M3.5 20h17M14.3 12.5h.2",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20",
  send: "M12 19V5M6 11l6-6 6 6",
  settings: "M4 8h9M19 8h1M4 16h1M11 16h9M16 5.5a2.5 2.5 0 1 0 .01 0M8 13.5a2.5 2.5 0 1 0 .01 0",
  shield: "m12 3 7.5 3v6c0 4.5-3.5 7.5-7.5 9-4-1.5-7.5-4.5-7.5-9V6z",
  sparkle: "M12 3c.8 5.5 3.5 8.2 9 9-5.5.8-8.2 3.5-9 9-.8-5.5-3.5-8.2-9-9 5.5-.8 8.2-3.5 9-9z",
  stop: "M7 7h10v10H7z",
  storage: `${FRAME}M3 13h18M7 16.5h.2M10.5 16.5h.2`,
  tag: "M4 4h7.5l9 9-7.5 7.5-9-9zM8.4 8.5h.2",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  upload: `${TRAY}M12 15V4M7.5 8.5 12 4l4.5 4.5`,
};

export type IconName = keyof typeof PATHS;

export function Icon({ name, size = 16 }: { name: IconName; size?: number }): VNode {
  return (
    <svg class="icon" width={size} height={size} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

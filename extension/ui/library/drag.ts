// Items travel between our own pages, the side panel and the tab included, as a list of ids.

import { plural } from "../kit/index.ts";

const FORMAT = "application/x-retrace-items";

export function dragItems(event: DragEvent, ids: number[], title: string): void {
  const image = document.createElement("div");
  image.className = "drag-image truncate";
  image.textContent = ids.length > 1 ? plural("libraryItems", ids.length) : title;
  document.body.append(image);
  event.dataTransfer?.setData(FORMAT, JSON.stringify(ids));
  event.dataTransfer?.setDragImage(image, -12, -8);
  // The browser pictures the element once this event has been handled.
  setTimeout(() => image.remove());
}

export function carriesItems(event: DragEvent): boolean {
  return event.dataTransfer?.types.includes(FORMAT) ?? false;
}

export function droppedItems(event: DragEvent): number[] {
  return JSON.parse(event.dataTransfer?.getData(FORMAT) ?? "[]");
}

// An item's projects, room and tags, as labels.

import type { VNode } from "preact";
import type { Item } from "../../generated/protocol.ts";
import { Badge } from "../kit/index.ts";
import { projectName, roomLabel, type Shelves } from "./use-library.ts";

interface LabelsProps {
  item: Item;
  shelves: Shelves;
  mostTags?: number;
}

/** Where an item is filed: its projects when all are in view, then its room and its tags. */
export function Labels({ item, shelves, mostTags = Infinity }: LabelsProps): VNode {
  const projects = shelves.projects.filter(
    ({ id }) => shelves.project === undefined && item.places.some((place) => place.project === id),
  );
  const rooms = shelves.rooms.filter(({ id }) => item.places.some((place) => place.room === id));
  return (
    <>
      {projects.map((project) => (
        <Badge key={`project ${project.id}`} icon="project">
          {projectName(project)}
        </Badge>
      ))}
      {rooms.map((room) => (
        <Badge key={`room ${room.id}`} tone="info" icon="room">
          {roomLabel(room, shelves)}
        </Badge>
      ))}
      {item.tags.slice(0, mostTags).map((tag) => (
        <Badge key={`tag ${tag}`} icon="tag">
          {tag}
        </Badge>
      ))}
      {item.tags.length > mostTags && <Badge>+{item.tags.length - mostTags}</Badge>}
    </>
  );
}

// The Trash: what was removed without the person confirming that very list.

import "../kit/index.ts";
import "./trash.css";

export { TrashBanner } from "./trash-banner.tsx";
export { TrashScreen } from "./trash-screen.tsx";

// How a video's captions pass from the page's world to the content script.

/** Its detail is the video's id, a line break, and the response's text. */
export const CAPTIONS_EVENT = "retrace-captions";
/** Ten hours of captions that time each word. */
export const MAX_CAPTIONS_CHARS = 20_000_000;
export const CAPTION_SITES = ["https://www.youtube.com/*", "https://m.youtube.com/*"];

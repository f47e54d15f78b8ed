// A watch page in YouTube's markup, whose parts a test swaps one at a time as the app does.

export const watchUrl = (id) => `https://www.youtube.com/watch?v=${id}`;

export function declaration({ id, title, description }) {
  const video = {
    "@type": "VideoObject",
    embedUrl: `https://www.youtube.com/embed/${id}`,
    name: title,
  };
  return JSON.stringify({
    ...video,
    description,
    author: "Kiln channel",
    uploadDate: "2026-03-01T02:00:00-08:00",
  });
}

export const PANELS = {
  classic: (time, said) => `<ytd-transcript-segment-renderer><div class="segment" role="button">
    <div class="segment-timestamp"> ${time} </div>
    <yt-formatted-string class="segment-text">${said}</yt-formatted-string></div></ytd-transcript-segment-renderer>`,
  modern: (time, said) => `<transcript-segment-view-model>
    <div aria-hidden="true" class="ytwTranscriptSegmentViewModelTimestamp">${time}</div>
    <div class="ytwTranscriptSegmentViewModelTimestampA11yLabel">some seconds</div>
    <span class="ytAttributedStringHost" role="text">${said}</span></transcript-segment-view-model>`,
};

export function watchPage(video) {
  const { id, title, description } = video;
  return `<!doctype html><title>(3) ${title} - YouTube</title><ytd-app><ytd-watch-flexy video-id="${id}">
  <div id="movie_player"><div class="ytp-ad-text">A sponsored advert for trowels, which you can skip in five seconds.</div></div>
  <player-microformat-renderer><script type="application/ld+json">${declaration(video)}</script></player-microformat-renderer>
  <ytd-watch-metadata video-id="${id}"><div id="title"><h1>${title}</h1></div>
  <ytd-channel-name id="channel-name"><a href="/@kiln">Kiln channel</a></ytd-channel-name> 12K views 3 days ago
  <ytd-text-inline-expander id="description-inline-expander"><div id="snippet">
  <yt-attributed-string id="attributed-snippet-text">${description.slice(0, 30)}</yt-attributed-string></div>
  <button>...more</button></ytd-text-inline-expander></ytd-watch-metadata>
  <ytd-comment-view-model><a id="author-text">@glazer</a><a href="/watch?v=${id}&lc=1">2 days ago</a>
  <span id="content-text">A comment on ${id}.</span></ytd-comment-view-model>
  <div id="secondary"><div id="panels"></div><ytd-live-chat-frame>A chatter waves at everybody who is watching.</ytd-live-chat-frame>
  <div id="related"><a href="/watch?v=other">A recommended film about something else entirely</a></div></div>
  </ytd-watch-flexy></ytd-app>`;
}

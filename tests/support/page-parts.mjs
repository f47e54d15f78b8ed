// Parts of pages that an extractor is apt to misjudge, and where the text of each belongs.
// `main` is in the item's text, `secondary` only in its secondary text, and `absent` in neither.

const SENTENCES = [
  "The ferry ran late all week, because the wind stood in the east and the tide was against it.",
  "Those who had to cross waited in the shelter, and talked about the bridge that was never built.",
  "By Saturday the sea had gone down, and the boat made up for it with two more crossings a day.",
  "The skipper says that he has known worse, though not since the year that the slipway was relaid.",
  "Next winter there is to be a larger boat, if the county can be brought to pay for half of it.",
  "Until then the timetable is to be read as a hope, and the notice on the gate as the truth.",
].map((sentence) => `<p>${sentence}</p>`);

/** `within` stands in the middle of the text, `last` at its end, and `after` outside the article. */
export function pageWith({ within = "", last = "", after = "" }, { isArticle }) {
  const text = SENTENCES.toSpliced(3, 0, within).join("");
  return `<!doctype html><title>Crossings</title>
    ${isArticle ? '<meta property="og:type" content="article">' : ""}
    <style>.cap { float: left } .sr-only, .aural { position: absolute; clip: rect(0 0 0 0) }</style>
    <main><article><h1>Crossings</h1><div class="body">${text}</div>${last}</article></main>${after}`;
}

export const PARTS = {
  "code under a toolbar": {
    within: `<div class="code-toolbar"><pre>ls -Q</pre><div class="toolbar"><span>PowerShell</span><button>Copy</button></div></div>
      <div class="snippet-share"><a href="/raw">Raw</a><pre><code>tidewatch --port 9</code></pre></div>`,
    last: '<div class="tabs-nav"><pre>make ferry</pre></div>',
    main: ["ls -Q", "tidewatch --port 9", "make ferry"],
    absent: ["Copy"],
  },
  "call-outs": {
    within: `<aside><p>Lash the bicycles.</p></aside>
      <aside class="tip"><p>Subscribe to <a href="/q">the queue of sailings</a></p></aside>
      <div class="sidebar"><p>A cable is a tenth of a sea mile, or a little under two hundred metres.</p></div>`,
    last: '<aside class="warning"><p>The ramp is slippery.</p></aside>',
    main: ["Lash the bicycles", "queue of sailings", "A cable is", "ramp is slippery"],
  },
  footnotes: {
    last: '<footer><ol><li id="fn:1">Log of the Marigold, page 4 <a href="#r">↩</a></li></ol></footer>',
    after: '<aside role="doc-endnotes"><p>The county minutes, unpublished</p></aside>',
    main: ["Log of the Marigold", "county minutes"],
  },
  "linked headings and sentences": {
    within: `<a href="/boat"><h2>The Marigold</h2></a><h3>Her engines</h3><p>She has two.</p>
      <p><a href="/report">A survey found her hull sound.</a></p>
      <p>The papers are these:</p><ul><li><a href="/deed">Deed of the slipway</a></li></ul>`,
    main: ["The Marigold", "hull sound", "Deed of the slipway"],
  },
  "chapters named like furniture": {
    within: `<div class="cookies"><h2>Cookies</h2><p>We use oats in the cookies that are sold on board.</p></div>
      <div class="navigation"><p>Keep the church tower in line with the beacon until the buoy is abeam.</p></div>
      <section class="related-work"><h2>Related work</h2><p>Two earlier studies of the sound measured only the spring tides.</p></section>
      <div class="discussion"><h2>Discussion</h2><p>The delays follow the wind more closely than they follow the tide.</p></div>
      <div class="next-steps"><p>Book the crossing before the hotel, since it is the one that sells out.</p></div>
      <dl><dt class="sig" id="ferry.subscribe">ferry.subscribe(route)</dt><dd>Sends word.</dd></dl>
      <h2><a class="headerlink" href="#fares">Fares and passes</a></h2><p class="social">Pensioners go free.</p>`,
    main: [
      "We use oats",
      "church tower",
      "earlier studies",
      "follow the wind",
      "Book the crossing",
      "ferry.subscribe(route)",
      "Fares and passes",
      "Pensioners go free",
    ],
  },
  "a bill of fare": {
    within:
      '<ul class="menu"><li class="menu-item">Cullen skink</li><li class="menu-item">Bannock</li></ul>',
    last: `<div id="drinks-menu"><div class="menu-row"><div class="menu-name">Hot toddy</div><div class="menu-price">€5</div><button>Add</button></div></div>`,
    main: ["Cullen skink", "Bannock", "Hot toddy", "€5"],
  },
  "first letters": {
    within: `<p><span class="cap"><b>“G</b></span>annets dived.”</p>
      <div class="cap">S</div><p>kuas chased them.</p>
      <p><span class="cap">A</span> seal watched.</p>
      <p><span class="cap">Terns</span> left early.</p>
      <p><img alt="E">iders stayed.</p>
      <p><span class="cap" aria-hidden="true">F</span>ulmars glided.</p>
      <p><span aria-hidden="true"><span class="cap">S</span>hags</span><span class="aural">Shags</span> dried off.</p>`,
    main: [
      "\n“Gannets dived",
      "\nSkuas chased",
      "\nA seal watched",
      "\nTerns left",
      "\nEiders stayed",
      "\nFulmars glided",
      "\nShags dried",
    ],
  },
  "comments and margins": {
    after: `<section id="comments"><h2>Comments</h2><p>My grandfather rowed it in half the time that the diesel takes.</p></section>
      <aside><p>The harbour office is open on weekday mornings, and shut for regattas.</p></aside>`,
    secondary: ["grandfather rowed", "harbour office"],
  },
  "menus, teasers, share bars, consent notices and chat boxes": {
    within: `<div class="share-bar"><span>Share this</span><a href="/x"><svg></svg></a><a href="/y">Pigeonpost</a></div>
      <div class="related"><h3><a href="/o">Otters seen at the weir again</a></h3><p>A summary of the story about otters, which goes on for a line.</p></div>
      <ul class="menu"><li><a href="/t">Timetables</a></li><li><a href="/f">Freight</a></li></ul>`,
    after: `<div class="cookie-bar"><p>We use cookies to count our visitors and for nothing else at all.</p></div>
      <div style="position: fixed"><p>Wir verwenden Cookies.</p><button>Akzeptieren</button></div>
      <div style="position: fixed"><p>Morag: are you still coming over on the late boat tonight?</p><textarea></textarea></div>
      <aside><div role="log"><p>Morag: the key is under the third flowerpot from the door.</p></div></aside>
      <div><h3><a href="/p">Puffins are back on the stack</a></h3><p>They came ashore a week earlier than they did last year.</p></div>`,
    absent: [
      "Share this",
      "Pigeonpost",
      "tters",
      "Timetables",
      "visitors",
      "verwenden",
      "Morag",
      "ashore",
    ],
  },
};

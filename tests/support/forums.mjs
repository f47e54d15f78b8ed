// Small threads in each forum's markup, with the controls and counters that surround real posts.

export const CODE = "ramp(600)\n  hold(15)";
const QUESTION = "Why does my glaze crawl away from the rim in every firing?";
const ANSWER = "Dust on the bisque does that, so sponge it first.";
const THANKS = "Sponging cured it.";
const OTHER = "Try a slower ramp:";
const LISTING = `<pre><code>${CODE}</code></pre>`;

/** What each of them says, given its four bylines. */
export function said([asked, answered, thanked, other]) {
  return [asked, QUESTION, answered, ANSWER, thanked, THANKS, other, OTHER, CODE].join("\n\n");
}

export const NESTED = [
  "potter · 2026-03-01",
  "glazer · 2026-03-02",
  "potter → glazer · 2026-03-03",
  "stoker · 2026-03-04",
];

const page = (title, body, head = "") =>
  `<!doctype html><head><title>${title}</title>${head}</head><body>${body}</body>`;
const at = (day) => `2026-03-0${day}T10:00:00`;

export function hackerNews(hours = 3) {
  const head = (by, day) => `<a href="user?id=${by}" class="hnuser">${by}</a>
    <span class="age" title="${at(day)} 1772359200"><a href="item?id=1">${hours} hours ago</a></span>`;
  const row = (id, indent, by, day, text) => `<tr class="athing comtr" id="${id}"><td><table><tr>
    <td class="ind" indent="${indent}"><img width="${indent * 40}" height="1"></td>
    <td class="votelinks"><a href="vote?id=${id}"><div class="votearrow"></div></a></td>
    <td class="default"><div><span class="comhead">${head(by, day)}
    <span class="navs"> | <a href="#1">next</a> <a class="togg">[–]</a></span></span></div><br>
    <div class="comment"><div class="commtext c00">${text}</div>
    <div class="reply"><p><u><a href="reply?id=${id}">reply</a></u></div></div></td></tr></table></td></tr>`;
  return page(
    "Ask HN: Crawling glaze | Hacker News",
    `<table id="hnmain"><tr><td><table class="fatitem">
    <tr class="athing submission" id="700"><td class="title"><span class="titleline">
    <a href="item?id=700">Ask HN: Crawling glaze</a></span></td></tr>
    <tr><td class="subtext"><span class="score">${hours * 7} points</span> by ${head("potter", 1)}</td></tr>
    <tr><td><div class="toptext">${QUESTION}</div></td></tr>
    <tr><td><form><textarea name="text">An unsent draft</textarea></form></td></tr></table>
    <table class="comment-tree">${row(701, 0, "glazer", 2, ANSWER)}${row(702, 1, "potter", 3, THANKS)}
    ${row(703, 0, "stoker", 4, `${OTHER}<p>${LISTING}`)}</table></td></tr></table>`,
  );
}

export function redditComment(id, by, day, text, replies = "") {
  return `<shreddit-comment thingid="t1_${id}" postid="t3_1ab" author="${by}" score="4"
    created="${at(day)}.000000+0000"><details open><summary><div slot="commentMeta">${by} • 2h ago</div></summary>
    <div slot="comment" class="md"><div id="t1_${id}-post-rtjson-content">${text}</div></div>
    <shreddit-comment-action-row><button>Upvote</button> 4 <a href="#">Reply</a></shreddit-comment-action-row>
    ${replies}</details></shreddit-comment>`;
}

export function reddit() {
  const thanks = redditComment("c2", "potter", 3, `<p>${THANKS}</p>`);
  return page(
    "Crawling glaze : r/kilns",
    `<main><shreddit-post id="t3_1ab" author="potter" post-title="Crawling glaze" score="12"
    created-timestamp="${at(1)}.000000+0000" content-href="https://www.reddit.com/r/kilns/comments/1ab/x/">
    <h1 slot="title">Crawling glaze</h1><shreddit-post-text-body slot="text-body"><div slot="text-body">
    <div class="md"><p>${QUESTION}</p></div><button>Read more</button></div></shreddit-post-text-body></shreddit-post>
    <shreddit-composer><div contenteditable="true">An unsent draft</div></shreddit-composer>
    <shreddit-comment-tree>${redditComment("c1", "glazer", 2, `<p>${ANSWER}</p>`, thanks)}
    ${redditComment("c3", "stoker", 4, `<p>${OTHER}</p>${LISTING}`)}</shreddit-comment-tree></main>`,
  );
}

export function oldReddit() {
  const entry = (by, day, text, top = "") => `<div class="midcol"><div class="score">12</div></div>
    <div class="entry">${top}<p class="tagline"><a class="author" href="/user/${by}">${by}</a>
    <span class="score">4 points</span> <time datetime="${at(day)}+00:00">2 hours ago</time></p>
    <form class="usertext"><div class="usertext-body"><div class="md">${text}</div></div></form>
    <ul class="flat-list buttons"><li><a href="#">permalink</a></li><li><a href="#">reply</a></li></ul></div>`;
  const comment = (id, by, day, text, replies = "") =>
    `<div class="thing comment" data-fullname="t1_${id}" data-author="${by}">${entry(by, day, text)}
    <div class="child"><div class="sitetable">${replies}</div></div></div>`;
  const title = '<p class="title"><a class="title" href="#">Crawling glaze</a></p>';
  return page(
    "Crawling glaze : kilns",
    `<div class="side"><div class="md"><p>Be kind to beginners, and name your clay body in every post.</p></div></div>
    <div class="content" role="main"><div id="siteTable"><div class="thing link self" data-fullname="t3_1ab"
    data-author="potter" data-url="/r/kilns/comments/1ab/x/">${entry("potter", 1, `<p>${QUESTION}</p>`, title)}</div></div>
    <div class="commentarea"><div class="sitetable nestedlisting">
    ${comment("c1", "glazer", 2, `<p>${ANSWER}</p>`, comment("c2", "potter", 3, `<p>${THANKS}</p>`))}
    ${comment("c3", "stoker", 4, `<p>${OTHER}</p>${LISTING}`)}</div></div></div>`,
  );
}

const dated = (link, day) =>
  `<a href="${link}"><relative-time datetime="${at(day)}Z">2 days ago</relative-time></a>`;
const HIGHLIGHTED = `<div class="highlight"><pre>${CODE}</pre>
  <div class="zeroclipboard-container"><clipboard-copy>Copy</clipboard-copy></div></div>`;
const DRAFT = "<p>An unsent draft, long enough to be taken for some prose.</p>";

export function githubIssue() {
  const url = "https://github.com/clay/kiln/issues/7";
  const body = (text) =>
    `<div data-testid="markdown-body"><div class="markdown-body">${text}</div></div><button>👍 2</button>`;
  const comment = (id, by, day, text) => `<div data-wrapper-timeline-id="IC_${id}">
    <div class="react-issue-comment"><div data-testid="comment-viewer-outer-box-IC_${id}">
    <div data-testid="comment-header" id="issuecomment-${id}"><a data-hovercard-type="user" href="/${by}"><img alt=""></a>
    <a data-testid="avatar-link" href="/${by}">${by}</a> ${dated(`${url}#issuecomment-${id}`, day)} Member</div>
    ${body(text)}</div></div></div>`;
  return page(
    "Crawling glaze · Issue #7 · clay/kiln",
    `<main><div data-testid="issue-viewer-issue-container"><div data-testid="issue-body">
    <a data-testid="issue-body-header-author" href="/potter">potter</a> opened ${dated(`${url}#issue-1`, 1)}
    <div data-testid="issue-body-viewer">${body(`<p>${QUESTION}</p>`)}</div></div></div>
    ${comment(2, "glazer", 2, `<p>${ANSWER}</p>`)}${comment(3, "potter", 3, `<p>${THANKS}</p>`)}
    ${comment(4, "stoker", 4, `<p>${OTHER}</p>${HIGHLIGHTED}`)}
    <div data-testid="comment-composer"><div class="markdown-body">${DRAFT}</div></div></main>`,
  );
}

export function githubPull() {
  const form = `<form><div class="comment-body markdown-body js-preview-body">${DRAFT}</div></form>`;
  const comment = (kind, anchor, by, day, text) => `<div class="${kind}">
    <h3><a class="author" href="/${by}">${by}</a> commented ${dated(`#${anchor}`, day)}</h3>
    <table><tr><td class="comment-body markdown-body">${text}</td></tr></table>${form}</div>`;
  return page(
    "Stop the crawling by potter · Pull Request #8 · clay/kiln",
    `<main>${comment("timeline-comment", "issue-1", "potter", 1, `<p>${QUESTION}</p>`)}
    <div class="js-inline-comments-container">
    ${comment("review-comment", "discussion_r2", "glazer", 2, `<p>${ANSWER}</p>`)}
    ${comment("review-comment", "discussion_r3", "potter", 3, `<p>${THANKS}</p>`)}</div>
    ${comment("timeline-comment", "issuecomment-4", "stoker", 4, `<p>${OTHER}</p>${HIGHLIGHTED}`)}
    <div class="timeline-comment">${form}</div></main>`,
  );
}

export function stackExchange() {
  const signed = (by, day, role = "") => `<div class="post-signature"><div class="user-action-time">
    <span class="relativetime" title="2026-03-0${day} 10:00:00Z">2 days ago</span></div>
    <div class="user-details" ${role}><a href="/users/1/${by}">${by}</a><span hidden itemprop="name">${by}</span>
    <div class="-flair">1,204</div></div></div>`;
  const post = (by, day, text, comments = "") => `<div class="js-vote-count">14</div>
    <div class="s-prose js-post-body" itemprop="text">${text}</div><a href="#">Share</a> <a href="#">Follow</a>
    ${signed("tidier", 9)}${signed(by, day, 'itemprop="author"')}<ul class="comments-list">${comments}</ul>`;
  const thanks = `<li class="comment" id="comment-5" data-comment-id="5"><div class="comment-score">2</div>
    <span class="comment-copy">${THANKS}</span> – <a class="comment-user" href="/users/2">potter</a>
    <span class="relativetime-clean" title="2026-03-03 10:00:00Z, License: CC BY-SA 4.0">yesterday</span></li>`;
  return page(
    "Crawling glaze - Arts & Crafts Stack Exchange",
    `<div id="mainbar" role="main"><div class="question" id="question" data-questionid="7">
    ${post("potter", 1, `<p>${QUESTION}</p>`)}</div>
    <div class="answer accepted-answer" data-answerid="8">${post("glazer", 2, `<p>${ANSWER}</p>`, thanks)}</div>
    <div class="answer" data-answerid="9">${post("stoker", 4, `<p>${OTHER}</p>${LISTING}`)}</div>
    <form id="post-form"><div class="s-prose wmd-preview">${DRAFT}</div></form></div>`,
  );
}

export function discoursePost(number, by, text, answers) {
  const above = `<section class="embedded-posts top"><div class="names"><a data-user-card="${answers}"></a></div>
    <div class="cooked"><p>${ANSWER}</p></div></section>`;
  return `<div class="topic-post"><article id="post_${number}" data-post-id="${900 + number}">${answers ? above : ""}
    <div class="topic-meta-data"><div class="names"><a href="/u/${by}" data-user-card="${by}">${by}</a></div>
    ${answers ? `<a class="reply-to-tab"><img alt=""><span>${answers}</span></a>` : ""}
    <a class="post-date" href="#"><span class="relative-date" data-time="${Date.parse(`${at(Math.min(number, 9))}Z`)}">2d</span></a></div>
    <div class="cooked">${text}</div><nav class="post-controls"><button>3 Likes</button></nav></article></div>`;
}

export function discourse(topic = 41) {
  return page(
    "(2) Crawling glaze - Help - Kiln forum",
    `<div id="topic-title"><h1 data-topic-id="${topic}"><a class="fancy-title">Crawling glaze</a></h1></div>
    <div class="post-stream">${discoursePost(1, "potter", `<p>${QUESTION}</p>`)}
    ${discoursePost(2, "glazer", `<p>${ANSWER}<span class="badge badge-notification clicks">17</span></p>`)}
    ${discoursePost(3, "potter", `<p>${THANKS}</p>`, "glazer")}
    ${discoursePost(4, "stoker", `<p>${OTHER}</p>${LISTING}`)}</div>
    <div id="reply-control"><div class="d-editor-preview">${DRAFT}</div></div>`,
    '<meta name="generator" content="Discourse 3.5.0">',
  );
}

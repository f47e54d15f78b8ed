// What the tour reads. No description shares an important word with what it should find.

import type { Sites } from "../support/sites.ts";

export interface Sample {
  url: string;
  title: string;
  /** A page's paragraphs, or a chat's turns, the user's first. */
  parts: string[];
  description: string;
}

export const SAMPLE_PAGES: Sample[] = [
  {
    url: "https://kitchen.example/sourdough-starter",
    title: "Reviving a neglected sourdough starter",
    parts: [
      "A jar forgotten at the back of the fridge is rarely dead. Pour off the grey liquid, keep one spoonful, and stir it into equal weights of flour and water.",
      "Feed it twice a day somewhere warm. Once it doubles within six hours and smells of yoghurt, it is strong enough to raise a loaf again.",
    ],
    description: "getting old bread yeast working",
  },
  {
    url: "https://garden.example/tomato-blight",
    title: "Why tomato leaves turn brown in August",
    parts: [
      "Blight is a mould that travels on warm, wet wind. It begins as dark patches on the lower leaves, and within a week it has rotted the stems and the fruit.",
      "Water the soil rather than the foliage, leave room for air between the vines, and burn whatever is infected instead of composting it.",
    ],
    description: "fungal disease killing vegetable plants",
  },
  {
    url: "https://sky.example/aurora-forecast",
    title: "Reading an aurora forecast",
    parts: [
      "Charged particles from the sun strike oxygen high above the poles and make it shine. The Kp index tells how far toward the equator that curtain will reach.",
      "Go somewhere dark around midnight, give your eyes twenty minutes to adjust, and trust a camera more than your own sight.",
    ],
    description: "when to see the northern lights",
  },
  {
    url: "https://money.example/fixed-or-tracker",
    title: "Fixed or tracker: choosing a mortgage",
    parts: [
      "A fixed deal keeps the monthly repayment the same for two to ten years, whatever the central bank decides. A tracker follows the base rate up and down.",
      "Compare the arrangement fee and the penalty for leaving early as well as the headline figure, and ask the lender how much you may overpay.",
    ],
    description: "interest options on home loans",
  },
];

export const SAMPLE_CHAT: Sample = {
  url: "https://claude.ai/chat/7c0e5a52-91d3-4b6f-8a27-3e4f5d6c7b80",
  title: "Chain skips on hills",
  parts: [
    "The chain jumps on the rear sprockets whenever I pedal hard uphill. What should I check?",
    "Measure the chain for stretch first, since a worn one rides over the cassette's teeth. If it is fine, turn the derailleur's barrel adjuster a quarter at a time until each shift is clean.",
  ],
  description: "fixing my bicycle gears",
};

function documentOf(title: string, body: string): string {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title>${body}</html>`;
}

function turnOf(text: string, index: number): string {
  const message =
    index % 2 === 0
      ? `<div data-testid="user-message" data-turn-key="t${index}"><p>${text}</p></div>`
      : `<div data-testid="assistant-message" data-turn-key="t${index}" data-is-streaming="false">
           <div class="standard-markdown"><p>${text}</p></div></div>`;
  return `<div data-testid="transcript-row" data-index="${index}">${message}</div>`;
}

export function serveSamples(sites: Sites): void {
  for (const { url, title, parts } of SAMPLE_PAGES) {
    const article = `<article><h1>${title}</h1><p>${parts.join("</p><p>")}</p></article>`;
    sites.serve(url, documentOf(title, `<nav><a href="/">Home</a></nav>${article}`));
  }
  const { url, title, parts } = SAMPLE_CHAT;
  const promptBox = '<div data-testid="chat-input" contenteditable="true"></div>';
  const transcript = `<main>${parts.map(turnOf).join("")}</main>`;
  sites.serve(url, documentOf(`${title} - Claude`, transcript + promptBox));
}

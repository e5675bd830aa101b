// Tells a screen reader what changed: every new move, the status, and any new explanation.

import { $, $$, announce, onPage } from "./dom.js";

let previous = {};

/** An element's text as a sentence, including the parts that only screen readers get. */
function spoken(element) {
  const text = element.innerText.replace(/\s+/g, " ").replace(/ ([.,:;])/g, "$1").trim();
  return text.replace(/[^.!]$/, "$&.");
}

onPage(() => {
  const moves = $$("#log li").reverse();
  const now = { path: location.pathname, count: moves.length, topic: $("[data-announce]")?.dataset.announce };
  const isSamePage = now.path === previous.path;
  const news = isSamePage ? moves.slice(previous.count).map(spoken) : [];
  if (isSamePage && now.count < previous.count) news.push("Move taken back.");
  const isNewTopic = !isSamePage || now.topic !== previous.topic;
  const topic = isNewTopic ? $$("[data-announce] > :is(h2, p)").map(spoken) : [];
  const sentences = new Set([...news, ...$$("#status > *").map(spoken), ...topic]);
  announce([...sentences].filter(Boolean).join(" "));
  previous = now;
});

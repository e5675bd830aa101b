// Tells a screen reader what changed: every new move, the status, and any new explanation.

import { $, $$, onPage } from "./dom.js";

let previous = {};

/** An element's text, with the wording of its parts that have one for screen readers. */
function spoken(element) {
  const copy = element.cloneNode(true);
  for (const part of copy.querySelectorAll("[data-say]")) part.replaceWith(part.dataset.say);
  for (const button of copy.querySelectorAll(".buttons")) button.remove();
  return copy.textContent.replace(/\s+/g, " ").trim();
}

onPage(() => {
  const moves = $$("#log li").reverse();
  const explanation = $("[data-announce]");
  const now = { path: location.pathname, count: moves.length, topic: explanation?.dataset.announce };
  const isSamePage = now.path === previous.path;
  const [heading, ...details] = $$("#status > *").map(spoken);
  const news = isSamePage ? moves.slice(previous.count).map(spoken) : [];
  if (isSamePage && now.count < previous.count) news.push("Move taken back.");
  const topic = explanation && now.topic !== previous.topic ? spoken(explanation) : "";
  const sentences = new Set([...news, heading?.replace(/[^.]$/, "$&."), ...details, topic]);
  $("#announcer").textContent = [...sentences].filter(Boolean).join(" ");
  previous = now;
});

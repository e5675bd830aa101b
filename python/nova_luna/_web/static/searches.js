// Shows the hints, analyses and review progress that the server streams.

import { $, announce, on, onPage, page, parse } from "./dom.js";
import { noAnswer, reload, request } from "./pages.js";

let wantsHints = false;
let search = new AbortController();

/** Closing the connection is what stops the server's search. */
async function restart() {
  search.abort();
  const { signal } = (search = new AbortController());
  const hint = $("#hint");
  const url = page().search ?? (wantsHints && hint?.dataset.hint);
  if (hint) hint.ariaPressed = wantsHints;
  if (hint && !url) {
    $("#advice").hidden = true;
    $("#marks").replaceChildren();
    $("#special .tag")?.remove();
  }
  if (!url || (document.hidden && !$("#progress"))) return;
  // Someone who is stepping quickly through a game does not need a search at every step.
  await new Promise((resume) => setTimeout(resume, 100));
  try {
    for await (const line of lines(await request(url, { method: "POST", signal }))) {
      if (signal.aborted) return;
      if (line.html) showAdvice(parse(line.html));
      if (line.progress) $("#progress").value = line.progress;
      if (line.reviewed) reload();
      if (line.reviewed === false) throw new Error("The review failed. The board's terminal says why.");
    }
    $("#advice")?.classList.remove("searching");
    if ($("#best1")) announce(`Best move: ${$("#best1").ariaLabel}`);
  } catch (error) {
    if (signal.aborted) return;
    $("#advice").hidden = false;
    $("#advice").textContent = `${error.message} ${hint ? "" : "Reload this page to try again."}`;
    announce($("#advice").textContent);
  }
}

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read().catch(noAnswer)).done; ) {
    const whole = (rest + chunk.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

function showAdvice(fetched) {
  const focused = document.activeElement.id;
  for (const part of [...fetched.body.children]) document.getElementById(part.id).replaceWith(part);
  $("#advice").classList.add("searching");
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

onPage(() => {
  // Advice at a real table stays on, but a hint is for one move.
  if ($("#hint:not([data-stays])")) wantsHints = false;
  restart();
});
on("click", "[data-hint]", (_, { detail }) => {
  if (detail > 1) return; // A double click would turn the hint on and off again.
  wantsHints = !wantsHints;
  restart();
});
// A review continues while its tab is hidden, but an analysis stops.
document.addEventListener("visibilitychange", () => $("#progress") || restart());

// Fetches pages, and swaps them in.

import { $, notify, on, page, parse } from "./dom.js";
import { animate } from "./motion.js";
import { load, save } from "./storage.js";

const BOT_PAUSE = 1000;
const POLL_PAUSE = 1000;
// A phone that changes networks can leave a request unanswered forever.
const POLL_TIMEOUT = 5000;
const TIMEOUT = 30000;
const NO_ANSWER = "The board is not answering. Check that it is still running.";

let latest = 0; // The number of the latest visit. Answers to earlier ones are dropped.
let isWaiting = false; // Whether the user is waiting for a page.
let ignoresDoubleClick = false; // Set when a click asks for a page, so that a double click acts once.
let shownPath = location.pathname;
let timer;
const queuedSteps = [];

/** Returns the server's response, or throws an error with the server's message. */
export async function request(url, options) {
  const headers = load("labels") ? { Labels: "yes" } : {};
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT), ...options }).catch(noAnswer);
  if (response.ok) return response;
  const text = await response.text().catch(noAnswer);
  throw new Error(parse(text).querySelector("#error")?.textContent ?? text);
}

export const requestText = async (url, options) => (await request(url, options)).text().catch(noAnswer);

/** Replaces the browser's own error for a connection that failed or timed out. */
export function noAnswer() {
  throw new Error(NO_ANSWER);
}

export async function visit(url, { timeout = TIMEOUT, isAutomatic = false, isReload = false, ...options } = {}) {
  const number = ++latest;
  isWaiting = !isAutomatic;
  ignoresDoubleClick ||= isWaiting;
  clearTimeout(timer);
  try {
    const response = await request(url, { signal: AbortSignal.timeout(timeout), ...options });
    const html = await response.text().catch(noAnswer);
    if (number !== latest) return;
    if (!isAutomatic || $("#notice").textContent === NO_ANSWER) notify("");
    if (html) show(parse(html), new URL(response.url), isReload);
  } catch (error) {
    if (number !== latest) return;
    queuedSteps.length = 0;
    notify(error.message);
  }
  isWaiting = false;
  scheduleNextVisit();
  while (queuedSteps.length && !isWaiting) document.getElementById(queuedSteps.shift())?.click();
}

export const reload = () => visit(location.href, { isReload: true });

export function post(url, body) {
  if (!isWaiting) visit(url, { method: "POST", body });
}

export function start() {
  document.dispatchEvent(new Event("page"));
  scheduleNextVisit();
}

function scheduleNextVisit() {
  const { bot, poll } = page();
  if (bot) timer = setTimeout(visit, BOT_PAUSE, bot, { method: "POST", isAutomatic: true });
  else if (poll) timer = setTimeout(visit, POLL_PAUSE, poll, { timeout: POLL_TIMEOUT, isAutomatic: true });
}

function show(fetched, url, isReload) {
  const isElsewhere = url.pathname !== shownPath;
  shownPath = url.pathname;
  if (!isElsewhere) url.searchParams.delete("known");
  history[isElsewhere && !isReload ? "pushState" : "replaceState"](null, "", url);
  document.title = fetched.title;
  const main = fetched.querySelector("main");
  if (isElsewhere) {
    $("dialog").close();
    $("main").replaceWith(main);
    scrollTo(0, 0);
    focus($("h1"));
  } else if (main.dataset.scene !== page().scene) {
    update(main);
    scrollTo(0, 0);
  } else {
    animate(() => update(main));
    $("h1.right, h1.wrong, .finished h1")?.scrollIntoView({ block: "nearest" });
  }
  document.dispatchEvent(new Event("page"));
}

/** Replaces the page with a later state of itself, and keeps the user's place in it. */
function update(main) {
  const focused = $("main :focus");
  const isByKey = focused?.matches(":focus-visible");
  const scrolled = $("aside")?.scrollTop;
  main.querySelector("#tasks")?.toggleAttribute("open", $("#tasks")?.open ?? false);
  $("main").replaceWith(main);
  $("aside")?.scrollTo(0, scrolled);
  const same = focused?.matches("h1") ? $("h1") : document.getElementById(focused?.id);
  if (!focused) return;
  const next = (same?.matches(".step") ? same : $("[data-focus]")) ?? same ?? $("#offer1") ?? $("h1");
  // Someone who uses the keyboard must see where the focus went, even at a high zoom.
  focus(next, { preventScroll: !isByKey || next === same });
}

function focus(element, options) {
  if (element.matches("h1")) element.tabIndex = -1;
  element.focus(options);
}

// This runs before all other click listeners, and may hold a click back from them.
addEventListener("click", (event) => {
  const step = isWaiting && event.target.closest(".step");
  if (step) queuedSteps.push(step.id);
  if (step || (event.detail > 1 && ignoresDoubleClick)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    ignoresDoubleClick = false;
  }
}, { capture: true });

on("click", "a[href]:not([target], [download])", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if ("rules" in link.dataset) return showRules(link.href).catch(({ message }) => notify(message));
  // On a small screen, the table is above the list that was tapped.
  if (link.closest("aside, #panel")) scrollTo(0, 0);
  visit(link.getAttribute("href"));
  if (link.matches(".step")) ignoresDoubleClick = false;
});

async function showRules(url) {
  $("#rules").replaceChildren(parse(await requestText(url)).querySelector("article"));
  $("dialog").showModal();
}

on("click", "dialog", (dialog, { target }) => target === dialog && dialog.close());
on("click", "[data-post]", ({ dataset }) => {
  if (!dataset.confirm || confirm(dataset.confirm)) post(dataset.post);
});
on("submit", "main form", (form, event) => {
  event.preventDefault();
  const fields = new URLSearchParams(new FormData(form));
  if (form.method === "post") post(form.action, fields);
  else visit(`${form.action}?${fields}`);
});
on("change", "#labels", (box) => {
  save("labels", box.checked ? "labels" : "");
  reload();
});
addEventListener("popstate", reload);

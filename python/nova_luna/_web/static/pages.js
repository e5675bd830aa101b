// The server draws every page. This fetches them without a reload, and listens to its searches.

import { $, $$, on } from "./dom.js";
import * as board from "./board.js";
import * as picker from "./picker.js";

const BOT_PAUSE = 800;
const NEWS_PAUSE = 1000;
const narrow = matchMedia("(max-width: 900px)");
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const page = () => $("main").dataset;
let visits = 0;
let wantsHints = false;
let search = new AbortController();
let nextVisit, noticeTimer;

function tell(error) {
  $("#notice").textContent = error.message;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => ($("#notice").textContent = ""), 5000);
}

/** The server's response. A refusal throws its words. */
async function ask(url, options) {
  const headers = { Picture: `${narrow.matches ? "narrow" : ""} ${localStorage.labels ?? ""}` };
  const response = await fetch(url, { headers, ...options }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (response.ok) return response;
  const text = await response.text();
  throw new Error(parse(text).querySelector("#error")?.textContent ?? text);
}

/** Shows the page that the server answers with, unless a later visit has begun. */
async function visit(url, options = {}) {
  const number = ++visits;
  clearTimeout(nextVisit);
  try {
    const response = await ask(url, options);
    const html = await response.text();
    if (html && number === visits) show(parse(html), new URL(response.url), url);
  } catch (error) {
    tell(error);
  }
  if (number === visits) planNextVisit();
}

const post = (url, body) => visit(url, { method: "POST", body });
const reload = () => visit(location.href);

function planNextVisit() {
  const { bot, news } = page();
  if (bot) nextVisit = setTimeout(post, BOT_PAUSE, bot);
  else if (news) nextVisit = setTimeout(visit, NEWS_PAUSE, news);
}

function show(fetched, url, asked) {
  const isElsewhere = url.pathname !== location.pathname;
  const focused = document.activeElement.id;
  const scrolled = $("aside")?.scrollTop;
  if (!isElsewhere) url.searchParams.delete("known");
  history[isElsewhere && asked !== location.href ? "pushState" : "replaceState"](null, "", url);
  document.title = fetched.title;
  $("main").replaceWith(fetched.querySelector("main"));
  if (isElsewhere) scrollTo(0, 0);
  else $("aside")?.scrollTo(0, scrolled);
  document.getElementById(focused)?.focus({ preventScroll: true });
  if ($("#hint:not([data-stays])")) wantsHints = false;
  prepare(narrow.matches);
}

function prepare(isNarrow) {
  board.prepare(isNarrow, play);
  picker.prepare();
  rememberGames();
  restartSearch();
}

function play(move) {
  if (page().play) post(page().play + encodeURIComponent(move));
  else visit(page().visit + encodeURIComponent(move));
}

/** Closing the connection is what stops the server's search. */
async function restartSearch() {
  search.abort();
  const { signal } = (search = new AbortController());
  const hint = $("#hint");
  const url = page().search ?? (wantsHints && hint && !hint.disabled && hint.dataset.hint);
  if (hint) {
    hint.ariaPressed = wantsHints;
    $("#advice").hidden = true;
    board.mark(null);
  }
  if (!url || (document.hidden && !$("#progress"))) return;
  // Who steps quickly through a game needs no search at each step.
  await new Promise((resume) => setTimeout(resume, 100));
  try {
    for await (const line of lines(await ask(url, { method: "POST", signal }))) {
      if (signal.aborted) return;
      if (line.html) showAdvice(parse(line.html));
      if (line.progress) $("#progress").value = line.progress;
      if (line.reviewed) reload();
      if (line.reviewed === false) throw new Error("The review failed. The server's log says why.");
    }
    $("#advice")?.classList.remove("searching");
  } catch (error) {
    if (signal.aborted) return;
    $("#advice").hidden = false;
    $("#advice").textContent = error.message;
  }
}

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
    const whole = (rest + chunk.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

function showAdvice(fetched) {
  const focused = document.activeElement.id;
  $("#advice").replaceWith(fetched.querySelector("#advice"));
  $("#advice").classList.add("searching");
  document.getElementById(focused)?.focus({ preventScroll: true });
  board.mark(fetched.querySelector("[data-preview]"));
}

/** Only the browser can list a player's games, since their links hold the tokens. */
function rememberGames() {
  let games = JSON.parse(localStorage.games ?? "[]");
  if (page().recent) {
    const others = games.filter(({ href }) => href !== location.href);
    games = [{ href: location.href, textContent: page().recent }, ...others].slice(0, 8);
    localStorage.games = JSON.stringify(games);
  }
  if (!$("#recent")) return;
  $("#recent").hidden = !games.length;
  $("#recent").append(...games.map((game) => Object.assign(document.createElement("a"), game)));
}

function upload(file) {
  const { maxUpload, tooLarge } = document.body.dataset;
  if (file?.size > maxUpload) tell(new Error(tooLarge));
  else if (file) post("/open", file);
}

on("click", "a[href]:not([target], [download])", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // On a phone, the table lies above the list that was tapped.
  if (link.closest("aside")) scrollTo(0, 0);
  visit(link.getAttribute("href"));
});
on("click", "[data-post]", ({ dataset }) => {
  if (!dataset.confirm || confirm(dataset.confirm)) post(dataset.post);
});
on("click", "#hint", () => {
  wantsHints = !wantsHints;
  restartSearch();
});
on("submit", "form", (form, event) => {
  event.preventDefault();
  const fields = new URLSearchParams(new FormData(form));
  if (form.method === "post") post(form.action, fields);
  else visit(`${form.action}?${fields}`);
});
on("change", "#labels", (box) => {
  localStorage.labels = box.checked ? "labels" : "";
  reload();
});
on("focusin", "input[readonly]", (input) => input.select());
on("change", "#upload", (input) => upload(input.files[0]));
on("dragover", "html", (_, event) => event.preventDefault());
on("drop", "html", (_, event) => {
  event.preventDefault();
  upload(event.dataTransfer.files[0]);
});
on("keydown", "html", (_, event) => {
  const isTaken = event.defaultPrevented || event.target.matches("select, input:not(#labels)");
  if (isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
  const control = $$("[data-key]").find(({ dataset }) => dataset.key === event.key);
  if (!control) return;
  event.preventDefault();
  control.click();
});
// A review goes on while its tab is hidden, and an analysis does not.
document.addEventListener("visibilitychange", () => $("#progress") || restartSearch());
addEventListener("popstate", reload);
narrow.onchange = () => $("#board") && reload();

// The first page comes without our header, and so has the wide picture without labels.
prepare(false);
if ($("#board, #picker") && (narrow.matches || localStorage.labels)) reload();
else planNextVisit();

// The games that this browser has played, links to them, and opening a file.

import { $, notify, on, onPage, page } from "./dom.js";
import { post, requestText } from "./pages.js";
import { load, save } from "./storage.js";

/** Only the browser can know a player's games, because their links hold the tokens. */
const games = () => JSON.parse(load("games") ?? "[]");

function rememberGame(path) {
  const href = new URL(path, location).href;
  save("games", JSON.stringify([{ href }, ...games().filter((game) => game.href !== href)]));
}

async function listGames(list) {
  const hrefs = games().map(({ href }) => href);
  if (!hrefs.length) return;
  // After a few games, a player wants the form first, not the lesson.
  if (hrefs.filter((href) => href.includes("?token=")).length > 2) $("main").append($("#welcome"));
  const html = await requestText("/games", { method: "POST", body: hrefs.join("\n") });
  if (html.trim()) list.innerHTML = html;
}

/** Points a link to a game at this browser's seat in it, if it has one. */
function linkToOwnSeat(link) {
  const own = games().find(({ href }) => href.startsWith(`${link.href}?token=`));
  if (own) Object.assign(link, { href: own.href, hidden: false });
}

function upload(file) {
  const { maxUpload, tooLarge } = document.body.dataset;
  if (file?.size > maxUpload) notify(tooLarge);
  else if (file) post("/open", file);
}

onPage(() => {
  if (page().remember) rememberGame(page().remember);
  if ($("#own-seat")) linkToOwnSeat($("#own-seat"));
  if ($("#games")) listGames($("#games")).catch(({ message }) => notify(message));
});

on("focusin", "input[readonly]", (input) => input.select());
on("click", "[data-copy]", (button) => {
  // navigator.clipboard is missing on plain HTTP.
  button.previousElementSibling.select();
  notify(document.execCommand("copy") ? "Link copied." : "The link is selected. Press Ctrl-C to copy it.");
});

on("change", "#upload", (input) => {
  upload(input.files[0]);
  input.value = ""; // Otherwise, choosing the same file again would do nothing.
});
on("dragover", "html", (_, event) => event.preventDefault());
on("drop", "html", (_, event) => {
  event.preventDefault();
  upload(event.dataTransfer.files[0]);
});

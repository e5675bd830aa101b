// What this browser remembers for the home page, and opening a file.

import { $, $$, notify, on, onPage, page } from "./dom.js";
import { post, request } from "./pages.js";
import { load, save } from "./storage.js";

/** Only the browser can know a player's games, because their links hold the tokens. */
const games = () => JSON.parse(load("games") ?? "[]");

function rememberGame(path) {
  const href = new URL(path, location).href;
  save("games", JSON.stringify([{ href }, ...games().filter((game) => game.href !== href)]));
}

async function listGames(list) {
  const body = games().map(({ href }) => href).join("\n");
  const html = body && (await (await request("/games", { method: "POST", body })).text());
  if (html.trim()) list.innerHTML = html;
}

function restore(form) {
  const saved = load(`form-${form.id}`);
  if (saved === null) return;
  const fields = new URLSearchParams(saved);
  for (const input of form.querySelectorAll("[name]")) {
    if (input.matches("[type=checkbox], [type=radio]")) input.checked = fields.get(input.name) === input.value;
    else input.value = fields.get(input.name) ?? "";
  }
}

function showScreenChoice() {
  $("#screens").hidden = $$("#play select").filter(({ value }) => value === "person").length < 2;
}

function upload(file) {
  const { maxUpload, tooLarge } = document.body.dataset;
  if (file?.size > maxUpload) notify(tooLarge);
  else if (file) post("/open", file);
}

onPage(() => {
  if (page().remember) rememberGame(page().remember);
  if (!$("#games")) return;
  $$("[data-remembers]").forEach(restore);
  showScreenChoice();
  listGames($("#games")).catch(({ message }) => notify(message));
});
on("submit", "[data-remembers]", (form) => save(`form-${form.id}`, `${new URLSearchParams(new FormData(form))}`));
on("change", "#play select", showScreenChoice);
on("change", "#upload", (input) => upload(input.files[0]));
on("dragover", "html", (_, event) => event.preventDefault());
on("drop", "html", (_, event) => {
  event.preventDefault();
  upload(event.dataTransfer.files[0]);
});

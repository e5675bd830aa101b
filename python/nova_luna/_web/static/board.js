// Turns clicks, taps and keys into moves. The server lists the legal ones.

import { $, $$, announce, notify, on, onPage, page } from "./dom.js";
import { animate } from "./motion.js";
import { post, visit } from "./pages.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let choices = {}; // For each legal move, the tasks that it would complete.
let chosen = null; // The id of the chosen tile.
let previewed = null; // The move that the user is pointing at.
let isTouch = false;
let why; // The last explanation of a click that did nothing.

const tileOf = (id) => $(`[data-piece="tile${id}"]`);
const cellOf = (cell) => $(`[data-cell="${cell}"]`);

onPage(() => {
  choices = JSON.parse(page().choices ?? "{}");
  for (const cell of $$("[data-cell]")) cell.dataset.label = cell.ariaLabel;
  if ($("#notice").textContent === why) notify("");
  chosen = null;
  if ($("#board")) choose(null);
});

function choose(id) {
  chosen = id;
  for (const tile of $$("[data-offer]")) tile.ariaPressed = tile.dataset.offer === id;
  $("#board").classList.toggle("placing", id !== null);
  for (const cell of $$("[data-cell]")) {
    const tasks = choices[`${id}@${cell.dataset.cell}`]?.length;
    const gain = tasks ? `. Completes ${tasks} ${tasks === 1 ? "task" : "tasks"}` : "";
    cell.tabIndex = id ? 0 : -1;
    cell.ariaLabel = cell.dataset.label + gain;
  }
  if (id) enlarge($("[data-cell]").closest(".player"));
  preview(null);
}

/** On a phone, one display is large and the others are small. */
function enlarge(player) {
  if (player.matches(".main")) return;
  animate(() => $$(".player").forEach((each) => each.classList.toggle("main", each === player)));
}

/** Shows the tile on its cell, with a ring around each task that it would complete. */
function preview(move) {
  previewed = move;
  for (const old of $$(".ghost, .ring")) old.remove();
  const shown = move ?? (chosen ? null : page().preview);
  const [id, cell] = shown?.split("@") ?? [];
  if (!cell || !(shown in choices)) return;
  const ghost = Object.assign(document.createElement("div"), { className: "tile ghost", ariaHidden: true });
  ghost.style.cssText = cellOf(cell).style.cssText;
  ghost.append(tileOf(id).firstElementChild.cloneNode(true));
  cellOf(cell).parentElement.append(ghost);
  for (const [tile, index] of choices[shown]) {
    const ring = Object.assign(document.createElement("i"), { className: `ring task${index}` });
    (String(tile) === id ? ghost : tileOf(tile)).append(ring);
  }
}

/** The move of a button or a cell. With no tile chosen, a cell stands for the move marked on it. */
function moveAt(target) {
  const { cell, move } = target.closest("[data-cell], [data-move]")?.dataset ?? {};
  const marked = cell && $(`[data-mark$="@${cell}"]`)?.dataset.mark;
  const found = move ?? (chosen ? `${chosen}@${cell}` : marked);
  return found in choices ? found : null;
}

function play(move) {
  if (page().play) post(page().play + encodeURIComponent(move));
  else visit(page().visit + encodeURIComponent(move));
}

/** The nearest free cell in a direction. A step to the side counts double. */
function neighbor(from, [dx, dy]) {
  const [x, y] = from.dataset.cell.split(",");
  const distance = ({ dataset }) => {
    const [toX, toY] = dataset.cell.split(",");
    const ahead = (toX - x) * dx + (toY - y) * dy;
    return ahead > 0 ? ahead + 2 * Math.abs((toX - x) * dy + (toY - y) * dx) : 1000;
  };
  return [from, ...$$("[data-cell]")].sort((a, b) => distance(a) - distance(b))[0];
}

on("pointerdown", "html", (_, { pointerType }) => (isTouch = pointerType !== "mouse"));

on("pointermove", "#board", (_, { target, pointerType }) => {
  if (pointerType === "mouse" && moveAt(target) !== previewed) preview(moveAt(target));
});

on("pointerover", "#board", (_, { target }) => {
  $(".pointed")?.classList.remove("pointed");
  tileOf(target.dataset.about)?.classList.add("pointed");
});

on("focusin", "#board :focus-visible", (element) => preview(moveAt(element)));

on("click", "#board", (_, { target, detail }) => {
  const offered = target.closest("[data-offer]")?.dataset.offer;
  const move = moveAt(target);
  const player = target.closest(".player");
  const isByKey = detail === 0;
  if (offered) {
    notify("");
    choose(offered);
    announce(`${tileOf(offered).ariaLabel}. Now choose a cell.`);
    if (!isByKey) return;
    const cell = $("[data-cell]:focus") ?? $("[data-cell]");
    cell.focus();
    preview(moveAt(cell));
  } else if (move) {
    // A finger cannot hover, so its first tap on a cell only shows the preview.
    if (isTouch && !isByKey && move !== previewed && move.includes("@")) preview(move);
    else play(move);
  } else if (player && getComputedStyle(player).cursor === "zoom-in") {
    enlarge(player);
  } else {
    why = target.closest("[data-why]")?.dataset.why;
    if (why) notify(why);
  }
});

on("keydown", "html", (_, event) => {
  if (!chosen || $("dialog").open || event.altKey || event.ctrlKey || event.metaKey) return;
  const cell = $("[data-cell]:focus");
  if (event.key in ARROWS) {
    (cell ? neighbor(cell, ARROWS[event.key]) : $("[data-cell]")).focus();
    preview(moveAt(document.activeElement));
  } else if (event.key === "Escape") {
    tileOf(chosen).focus();
    choose(null);
  } else {
    return;
  }
  event.preventDefault();
});

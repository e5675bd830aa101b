// Turns the mouse, a finger and the keys into moves. The server lists the legal ones.

import { $, $$, on } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let choices = {}; // For each legal move, the tasks that it would complete.
let chosen = null; // The id of a tile of the offer.
let previewed = null; // The move that the ghost shows.
let hasMouse = false;
let play;

const tileOf = (id) => $(`#table [data-tile="${id}"]`);
const cellOf = (cell) => $(`[data-cell="${cell}"]`);

export function prepare(isNarrow, playMove) {
  const { dataset } = $("main");
  choices = JSON.parse(dataset.choices ?? "{}");
  play = playMove;
  chosen = previewed = null;
  if (!$("#table")) return;
  $("#table svg").setAttribute("role", "group");
  if (isNarrow) cutUp($("#table svg"), dataset.seat);
  for (const id of JSON.parse(dataset.fresh ?? "[]")) tileOf(id).classList.add("fresh");
  for (const { dataset } of $$("[data-offer]:enabled")) tileOf(dataset.offer).classList.add("offered");
}

/** On a phone each part is a picture of its own, so that one's own display can come first. */
function cutUp(svg, seat) {
  const pictures = $$("[data-wheel], [data-player]").map((part) => {
    const picture = svg.cloneNode();
    const { x, y, width, height } = part.getBBox();
    const left = "wheel" in part.dataset ? Math.min(x, 0) : x;
    picture.setAttribute("viewBox", `${left - 1} ${y - 1} ${width + x - left + 2} ${height + 2}`);
    picture.removeAttribute("height");
    picture.classList.toggle("own", part.dataset.player === seat);
    picture.append(part.cloneNode(true));
    return picture;
  });
  svg.replaceWith(...pictures);
  $("main").style.setProperty("--header", `${$("header").offsetHeight}px`);
}

/** Lays a search's marks on the cells. The table stays, so no click or focus is lost. */
export function mark(marks) {
  $("[data-preview]")?.remove();
  if (marks) $("[data-cell]").parentElement.parentElement.append(marks);
  preview(previewed);
}

function choose(id) {
  chosen = id;
  for (const tile of $$("[data-tile]")) tile.classList.toggle("chosen", tile.dataset.tile === id);
  $("#table").classList.toggle("placing", id !== null);
  for (const cell of $$("[data-cell]")) {
    cell.setAttribute("tabindex", id ? 0 : -1);
    cell.setAttribute("role", "button");
    cell.ariaLabel = `Cell ${cell.dataset.cell}`;
  }
  preview(null);
}

function preview(move) {
  previewed = move;
  $(".ghost")?.remove();
  for (const task of $$(".completes")) task.classList.remove("completes");
  const [id, cell] = move?.split("@") ?? [];
  if (!cell || !(move in choices)) return;
  const place = cellOf(cell).parentElement;
  const ghost = place.cloneNode();
  ghost.classList.add("ghost");
  ghost.append(...tileOf(id).cloneNode(true).children);
  place.parentElement.append(ghost);
  for (const task of choices[move]) {
    $(`[data-player] [data-task="${task}"]`).classList.add("completes");
  }
}

/** A button's move, or a cell's: with the chosen tile, or else the best that is marked there. */
function moveAt(target) {
  const { cell, move } = target.closest("[data-cell], [data-move]")?.dataset ?? {};
  const marked = cell && $(`#advice [data-move$="@${cell}"]`)?.dataset.move;
  const found = move ?? (chosen ? `${chosen}@${cell}` : marked);
  return found in choices ? found : null;
}

function commit(move) {
  choose(null);
  play(move);
}

/** The nearest free cell in a direction, where a step to the side counts double. */
function neighbor(from, [dx, dy]) {
  const [x, y] = from.dataset.cell.split(",");
  const distance = ({ dataset }) => {
    const [toX, toY] = dataset.cell.split(",");
    const ahead = (toX - x) * dx + (toY - y) * dy;
    return ahead > 0 ? ahead + 2 * Math.abs((toX - x) * dy + (toY - y) * dx) : 1000;
  };
  return [from, ...$$("[data-cell]")].sort((a, b) => distance(a) - distance(b))[0];
}

on("pointerover", "#board", (_, { target, pointerType }) => {
  hasMouse = pointerType === "mouse";
  if (hasMouse && moveAt(target) !== previewed) preview(moveAt(target));
  $(".pointed")?.classList.remove("pointed");
  tileOf(target.dataset.about)?.classList.add("pointed");
});

on("focusin", "#board :focus-visible", (element) => preview(moveAt(element)));

on("click", "#board", (_, { target, detail }) => {
  const offered = target.closest("[data-offer]")?.dataset.offer ?? target.closest(".offered")?.dataset.tile;
  const move = moveAt(target);
  const isByKey = detail === 0;
  if (offered) {
    choose(offered);
    if (!isByKey) return;
    const cell = $("[data-cell]:focus") ?? $("[data-cell]");
    cell.focus();
    preview(moveAt(cell));
  } else if (move && (hasMouse || isByKey || move === previewed || !move.includes("@"))) {
    commit(move);
  } else {
    // A finger cannot hover, so its first tap previews.
    preview(move);
  }
});

on("keydown", "html", (_, event) => {
  if (!chosen || event.altKey || event.ctrlKey || event.metaKey) return;
  const cell = $("[data-cell]:focus");
  if (event.key in ARROWS) (cell ? neighbor(cell, ARROWS[event.key]) : $("[data-cell]")).focus();
  else if (cell && (event.key === "Enter" || event.key === " ")) commit(moveAt(cell));
  else if (event.key === "Escape") choose(null);
  else return;
  event.preventDefault();
});

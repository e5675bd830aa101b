// Picking the tiles that were put on the wheel of a real table.

import { $, $$, notify, on, onPage } from "./dom.js";

let picked = []; // A tile's id for each slot, or "".

onPage(() => {
  if (!$("#picker")) return;
  const earlier = JSON.parse($("#picker").dataset.picked).map(String);
  picked = $$(".pick").map((_, slot) => ($(`[data-pick="${earlier[slot]}"]`) ? earlier[slot] : ""));
  draw();
});

function draw() {
  for (const tile of $$("[data-pick]")) tile.ariaPressed = picked.includes(tile.dataset.pick);
  $$(".pick").forEach((slot, index) => {
    slot.nextElementSibling.value = picked[index];
    slot.innerHTML = $(`[data-pick="${picked[index]}"]`)?.innerHTML ?? index + 1;
    slot.ariaLabel = `Slot ${index + 1}: ${$(`[data-pick="${picked[index]}"]`)?.ariaLabel ?? "empty"}`;
    slot.ariaCurrent = index === picked.indexOf("");
  });
}

function put(slot, id) {
  picked[slot] = id;
  draw();
}

on("click", ".pick", (slot) => put($$(".pick").indexOf(slot), ""));
on("click", "[data-pick]", ({ dataset: { pick } }) => {
  if (picked.includes(pick)) put(picked.indexOf(pick), "");
  else if (picked.includes("")) put(picked.indexOf(""), pick);
  else notify("Every slot is full. Remove a tile first, or press Done.");
});

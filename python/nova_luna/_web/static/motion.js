// Makes the pieces glide from where they were on the previous page.

import { $, $$ } from "./dom.js";

const DURATION = 450;
/** New pieces wait for the tile to land. */
const DELAY = 0.8 * DURATION;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const box = (element) => element.getBoundingClientRect();
const boxes = () => new Map($$("[data-piece]").map((piece) => [piece.dataset.piece, box(piece)]));

/** Calls `change`, which rearranges the page, and animates the difference. */
export function animate(change) {
  if (reducedMotion.matches) return change();
  const before = boxes();
  change();
  const after = boxes();
  // Parents come first, so each piece is measured with its parents at their starting points.
  for (const piece of $$("[data-piece]")) {
    const { piece: name, from, covers } = piece.dataset;
    const end = after.get(name);
    if (!end.width) continue;
    if (before.get(name)?.width) {
      const start = offset(before.get(name), box(piece), end);
      if (start) glide(piece, { transform: start });
    } else {
      const start = after.has(from) && offset(after.get(from), end, end, 0.6);
      glide(piece, { transform: start || "none", opacity: 0 }, from ? DELAY : DELAY / 2);
      if (covers) $(`[data-task="${covers}"]`).animate({ opacity: [1, 1] }, DELAY + 0.9 * DURATION);
    }
  }
}

/** The transform that takes a piece from its `current` box to the `old` one, if they differ. */
function offset(old, current, end, scale = old.width / current.width) {
  const parentScale = current.width / end.width;
  const x = (old.x + old.width / 2 - current.x - current.width / 2) / parentScale;
  const y = (old.y + old.height / 2 - current.y - current.height / 2) / parentScale;
  const hasMoved = Math.hypot(x, y) > 0.5 || Math.abs(scale - 1) > 0.005;
  return hasMoved && `translate(${x}px, ${y}px) scale(${scale})`;
}

function glide(piece, start, delay = 0) {
  const timing = { duration: DURATION, delay, easing: "ease-in-out", fill: "backwards" };
  piece.animate([{ ...start, zIndex: 3 }, { transform: "none", zIndex: 3 }], timing);
}

// Keyboard shortcuts. Each presses the control that has its key as data-key.

import { $, $$, on } from "./dom.js";

/** Digits go by their place on the keyboard, since some layouts need Shift for them. */
function shortcut({ key, code }) {
  const digit = /^Digit(\d)$/.exec(code)?.[1];
  // On a layout without Latin letters, a letter goes by its place too.
  const letter = key > "\u024f" ? /^Key(\w)$/.exec(code)?.[1] : undefined;
  return (digit ?? letter ?? key).toLowerCase();
}

on("keydown", "html", (_, event) => {
  // Holding Enter would otherwise play move after move, or take them all back.
  if (event.key === "Enter" && event.repeat && !event.target.matches(".step")) event.preventDefault();
  const isTyping = event.target.matches("select, input:not(#labels)");
  const hasModifier = event.altKey || event.ctrlKey || event.metaKey;
  if (event.defaultPrevented || isTyping || hasModifier || $("dialog").open) return;
  const control = $$("[data-key]").find(({ dataset }) => dataset.key.toLowerCase() === shortcut(event));
  if (!control) return;
  event.preventDefault();
  if (!event.repeat || control.matches(".step")) control.click();
});

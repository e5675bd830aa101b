// The forms that start a game. They remember their values, and offer only the options that apply.

import { $$, on, onPage } from "./dom.js";
import { load, save } from "./storage.js";

function restore(form) {
  const saved = load(`form-${form.id}`);
  if (saved === null) return;
  const fields = new URLSearchParams(saved);
  for (const input of form.querySelectorAll("[name]")) {
    if (input.matches("[type=checkbox], [type=radio]")) input.checked = fields.get(input.name) === input.value;
    else input.value = fields.get(input.name) ?? input.value;
  }
}

/** The form for a real table has no kinds, since everyone there is a person. */
const rows = ({ elements }) =>
  [0, 1, 2, 3].map((n) => ({ name: elements[`name${n}`], kind: elements[`kind${n}`], handicap: elements[`handicap${n}`] }));

function showOptions(form) {
  const all = rows(form);
  const players = all.filter(({ name, kind }) => (kind ?? name).value.trim());
  const people = players.filter(({ kind }) => kind?.value === "person");
  for (const row of all) {
    row.handicap.disabled = players.length < 2 || !players.includes(row);
    if (row.handicap.disabled) row.handicap.value = 0;
  }
  for (const option of form.querySelectorAll("[data-players], [data-people]")) {
    option.hidden = players.length < option.dataset.players || people.length < option.dataset.people;
    if (option.hidden && option.control) option.control.checked = false;
  }
}

/** Typing a name fills an empty seat, and emptying a seat clears its name. */
function edit(form, { target }) {
  for (const { name, kind } of rows(form)) {
    if (target === name && name.value && kind?.value === "") kind.value = "person";
    if (target === kind && !kind.value) name.value = "";
  }
  showOptions(form);
}

onPage(() => {
  for (const form of $$("[data-remembers]")) {
    restore(form);
    showOptions(form);
  }
});
on("input", "[data-remembers]", edit);
on("change", "[data-remembers]", edit);
on("submit", "[data-remembers]", (form) => save(`form-${form.id}`, `${new URLSearchParams(new FormData(form))}`));

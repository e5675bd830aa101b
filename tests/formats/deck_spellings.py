"""Writes a deck in a format chosen at random from those that the manual lists."""

import csv
import io
import json

NAMES = [["turquoise", "teal", "cyan"], ["blue"], ["red"], ["yellow"]]
LETTERS = ["tc", "b", "r", "y"]
HEADINGS = {
    "id": ["id", "Tile", "No.", "#", "tile_id", "Number"],
    "color": ["color", "Colour", "Tile color", "Tile\ncolor", " color: "],
    "cost": ["cost", "Time", "time_cost", "Cost (1-99)"],
}
TITLES = ["My deck", '[v2] 7" tiles', "# id, color, cost", "sep=;"]
#: Headings that the deck reader ignores, with their values.
EXTRAS = {"art": ["owl", "a, b; c"], "Printed?": ["Y", "N"], "Comment": ["", "two\nlines", "BB"]}


def cased(rng, text):
    return rng.choice([str, str.upper, str.lower, str.title])(text)


def number(rng, value):
    return rng.choice(["{}", "0{}", "{}.0", "{},00", " {} ", "{}E+00"]).format(value)


def color(rng, value):
    return cased(rng, rng.choice([*NAMES[value], *LETTERS[value]]))


def dots(rng, task, spellings):
    found = [rng.choice(spellings[index]) for index, count in enumerate(task) for _ in range(count)]
    return rng.sample(found, len(found))


def word(rng, task):
    """A task without spaces, commas or bars."""
    return cased(rng, "".join(dots(rng, task, LETTERS)))


def words(rng, task):
    separator = rng.choice([" ", "+", " + ", ", "])
    return rng.choice(
        [word(rng, task), separator.join(dots(rng, task, rng.choice([NAMES, LETTERS])))]
    )


def all_tasks(rng, tasks):
    """A tile's tasks in one cell."""
    short = [word(rng, task) for task in tasks]
    forms = [str([dots(rng, task, NAMES) for task in tasks]), " / ".join(short), ";".join(short)]
    forms.append(" ".join(" + ".join(dots(rng, task, NAMES)) + " |" for task in tasks))
    if any(len(task) > 1 for task in short):
        forms += [" ".join(short), ", ".join(short), "\n".join(short)]
        forms += [str(short), json.dumps(short), str(short).replace(",", "")]
    return rng.choice(forms)


def columns(rng, deck):
    """A deck as columns by heading, in any order."""
    tiles = list(deck.values())
    heading = {field: cased(rng, rng.choice(names)) for field, names in HEADINGS.items()}
    found = {
        heading["id"]: [number(rng, tile.id) for tile in tiles],
        heading["color"]: [color(rng, tile.color) for tile in tiles],
        heading["cost"]: [number(rng, tile.cost) for tile in tiles],
    }
    if rng.random() < 0.4:
        found[cased(rng, rng.choice(["tasks", "task", "task(s)"]))] = [
            all_tasks(rng, tile.tasks) for tile in tiles
        ]
    else:
        form = rng.choice(["task{}", "Task {}", "Task ({})", "TASK_0{}", "Task #{}"])
        for index in range(3):
            blank = rng.choice(["", "", "-", "n/a", " "])
            found[form.format(index + 1)] = [
                words(rng, tile.tasks[index]) if index < len(tile.tasks) else blank
                for tile in tiles
            ]
    for extra in rng.sample(list(EXTRAS), rng.choice([0, 0, 1, 2])):
        found[extra] = [rng.choice(EXTRAS[extra]) for _ in tiles]
    return dict(rng.sample(list(found.items()), len(found)))


def line(cells, delimiter, quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator="\n").writerow(cells)
    return text.getvalue()[:-1]


def as_csv(rng, deck):
    table = columns(rng, deck)
    delimiter, quoting = rng.choice(",;\t|"), rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    header = line(table, delimiter, quoting)
    lines = [header]
    for row in zip(*table.values(), strict=True):
        lines += rng.choice([[]] * 9 + [[""], [delimiter * 9], ["# red, 2, BB"], [header]])
        text = line(row, delimiter, quoting)
        lines.append(text.rstrip(delimiter) if rng.random() < 0.3 else text)
    if rng.random() < 0.5:
        lines = [rng.choice(TITLES), *[""] * rng.randrange(2), *lines]
    text = "\n".join(lines) + rng.choice(["", "\n", "\n\n"])
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
    return text.replace("\n", rng.choice(["\n", "\r\n", "\r"])).encode(encoding)


def as_json(rng, deck):
    table = columns(rng, deck)
    tiles = [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
    for written, tile in zip(tiles, deck.values(), strict=True):
        for key in [key for key in written if key.lower() == "tasks" and rng.random() < 0.7]:
            counts = [dict(zip("TBRY", task, strict=True)) for task in tile.tasks]
            written[key] = [
                rng.choice([words(rng, task), dots(rng, task, NAMES), count])
                for task, count in zip(tile.tasks, counts, strict=True)
            ]
    whole = rng.choice([tiles, {"tiles": tiles}, {"title": "Mine", "Deck": tiles}])
    return json.dumps(whole, indent=rng.choice([None, 2])).encode()

"""Deck files, as people really save them."""

import io
import json
import random
import sys
import warnings
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import deck_spellings
import nova_luna as nl
from helpers import DATA, DECK, ROOT, decks, made_up_deck, seeds

FACES = {1: "T1", 2: "B3 TRR", 3: "R5 BB Y", 4: "Y6 TT RR TB"}
CLEAN = (DATA / "decks" / "clean.csv").read_text()
HEADER = "id,color,cost,task1,task2,task3\n"


@pytest.fixture
def load(tmp_path):
    # pytest restores the filters after each test.
    warnings.simplefilter("error", nl.DeckWarning)

    def load(content):
        (tmp_path / "deck").write_bytes(content.encode() if isinstance(content, str) else content)
        return {id: str(tile) for id, tile in nl.Deck.load(tmp_path / "deck").items()}

    return load


@pytest.mark.parametrize(
    "name",
    [
        *("clean.csv", "cyan.csv", "no-ids.json", "unicode-text.txt", "pandas-lists.csv"),
        *("all-in-column-a.csv", "wrapped-header.csv"),
    ],
)
def test_files_from_other_programs(load, name):
    assert load((DATA / "decks" / name).read_bytes()) == FACES


def test_one_column_for_all_tasks(load):
    assert load((DATA / "decks" / "one-task-column.csv").read_bytes()) == {1: "R5 BB Y"}


@pytest.mark.parametrize(
    ("name", "faces", "words"),
    [
        ("spreadsheet.csv", FACES.values(), r"'Pozn\u00e1mka' is not used \(line 4: .*, line 7: "),
        ("comments.csv", FACES.values(), r"'name' is not used \(line 3: 'plain', .* and 1 more\)"),
        ("unknown-heading.csv", ["B3", "R5"], "'\u00dakol 1' is not used .*'\u00dakol 2' is not"),
        ("misspelled-key.json", ["R5 BB"], r"the key 'tsak2' is not used \(tile 1: 'Y'\)"),
        ("mixed-separators.csv", ["R5 BB Y", "R2 TT"], "'name' is not used"),
    ],
)
def test_files_with_unused_cells_warn_once_at_the_callers_line(name, faces, words):
    with pytest.warns(nl.DeckWarning, match=f"{name}: .*{words}") as caught:
        deck, line = nl.Deck.load(DATA / "decks" / name), sys._getframe().f_lineno
    assert list(map(str, deck.values())) == list(faces)
    assert [(warning.filename, warning.lineno) for warning in caught] == [(__file__, line)]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("wrong-color.csv", "line 3: 'purple' is no color; .* turquoise, blue, red and yellow"),
        ("repeated-id.csv", "lines 3 and 4 both have id 2"),
        ("fractional-cost.csv", "line 2: the cost must be a whole number above 0, not '2.5'"),
        ("fourth-task.csv", "line 2: a tile has at most three tasks"),
    ],
)
def test_wrong_files(name, words):
    with pytest.raises(nl.FormatError, match=f"{name}: {words}"):
        nl.Deck.load(DATA / "decks" / name)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1250", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_encodings_line_ends_and_delimiters(load, encoding, line_end, delimiter):
    text = "Bal\u00ed\u0161ek; colors, and costs\n\n" + CLEAN.replace(",", delimiter)
    assert load(text.replace("\n", line_end).encode(encoding)) == FACES


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.upper(),
        CLEAN.replace(",3,", ",3E+00,").replace(",5,", ",5.0e0,"),
        CLEAN.replace(",", " ,\u00a0"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        '[draft] my 7" deck\n' + CLEAN,
        CLEAN.replace("\n2", "\n# the blue ones\n,,,,,\n" + HEADER + "2") + "\x1a",
        CLEAN.replace(",3,", ",3.00,").replace("\n4,", '\n="04",').replace("BB,Y,", "BB,-,Y"),
        CLEAN.replace("TRR", "red + teal + red").replace("BB,", '"B,B",'),
        "\n".join(line.partition(",")[2] for line in CLEAN.splitlines()),
        "\n".join(",".join(reversed(line.split(","))) for line in CLEAN.splitlines()),
        "comment," + CLEAN.replace("\n", '\n"two\nlines",', 4),
        "# " + CLEAN,
        "".join(f'"{line}";\n' for line in CLEAN.splitlines()),
        '"Draft\n"id"' + CLEAN[2:],
        "Tiles, color, cost\n#" + CLEAN[2:],
        "#" + CLEAN.replace("\n", "\n#", 4),
        CLEAN.replace("id", "#").replace("\n", "\n# no, color, cost\n", 1),
        "Tiles, color, cost\nby Ann\n" + CLEAN,
        CLEAN.replace("task1,task2,task3", "Tasks,,"),
        CLEAN.replace("task1,task2,task3", "tasks"),
        CLEAN.replace("task1,task2,task3", "Task,Unnamed: 4,Unnamed: 5"),
        CLEAN.replace("task1,task2,task3", "task,task.1,task.2"),
        CLEAN.replace("task1,task2,task3", "tasks,tasks 2,tasks 3"),
        CLEAN.replace("3,red,5,BB,Y,", "3;red;5;BB;Y;"),
        CLEAN.replace("3,red,5,BB,Y,", '"3,red,5,""B,B"",Y,"'),
        "|" + CLEAN.replace(",", " | ").replace("\n", "|\n|").replace("\n", "\n|--|:-:|\n", 1),
        "Colour,Time cost,Tasks\nT,1,\nB,3,TRR\nR,5,BB Y\nY,6,T T | R R | T B\n",
        json.dumps(
            {
                "Tiles": [
                    {"Color": f[0], "Cost": f[1], "Tasks": f.split()[1:]} for f in FACES.values()
                ]
            }
        ),
    ],
)
def test_other_forms_of_the_same_deck(load, text):
    assert load(text) == FACES


def tile(**members):
    return json.dumps([{"color": "red", "cost": 5, **members}])


@pytest.mark.parametrize(
    ("text", "face"),
    [
        (tile(task=["BB", "Y"]), "R5 BB Y"),
        (tile(task=[["B"], ["Y"]]), "R5 B Y"),
        (tile(task=["blue", "yellow"]), "R5 BY"),
        (tile(task1={"blue": 2}, task2=None, art=None, comment="BB"), "R5 BB"),
        (tile(tasks=["B", "Y", [], ["-"]]), "R5 B Y"),
        ("color,cost,tasks\nred,5,teal + red + red", "R5 TRR"),
        ("color,cost,tasks\nred,5,blue + blue yellow", "R5 BB Y"),
        ('color,cost,tasks\nred,5,"B B, Y"', "R5 BB Y"),
        ('color,cost,tasks\nred,5,"B B\nY"', "R5 BB Y"),
        ("color,cost,tasks\nred,5,['BB' 'Y']", "R5 BB Y"),
        ('color,cost,tasks\nred,5,"[BB, Y]"', "R5 BB Y"),
        ("color,cost,task\nred,5,BB | Y", "R5 BB Y"),
        ("color,cost,task\nred,5,TTR BB", "R5 TTR BB"),
        ("color,cost,task\nred,5,B B Y", "R5 BBY"),
        ("color,cost,Task(s)\nred,5,BB Y", "R5 BB Y"),
        ("color,cost,Task(s)\nred,5,T R R", "R5 TRR"),
        ("color,cost,Task (2),Task (1)\nred,5,Y,BB", "R5 BB Y"),
        ("color,cost,task1,task2\nred,5,BB Y,B/Y", "R5 BBY BY"),
    ],
)
def test_one_task_or_several(load, text, face):
    assert load(text) == {1: face}


def test_one_cell_with_several_tasks_decides_for_its_column(load):
    assert load("color,cost,task\nred,5,BB Y\nred,6,TTR BB") == {1: "R5 BB Y", 2: "R6 TTR BB"}


@pytest.mark.parametrize(
    ("text", "faces", "words"),
    [
        ("color,cost,goal1\nred,5,2B", ["R5"], r"'goal1' is not used \(line 2: '2B'\)"),
        ("color,cost,task1_b\nred,5,2", ["R5"], "'task1_b' is not used"),
        ("color,cost,task,Done\nred,5,BB,Y\nred,6,,N", ["R5 BB", "R6"], "'Done' is not used"),
        ("color,cost,task,Done\nred,5,BB,Y", ["R5 BB"], "'Done' is not used"),
        (HEADER + "1,red,5,BB,,,y", ["R5 BB"], r"column 7 is not used \(line 2: 'y'\)"),
        (HEADER + "1,red,5,B,B,B,Y", ["R5 B B B"], "column 7 is not used"),
        (HEADER + "1,red,5,BB,,,TT", ["R5 BB TT"], "column 7 is read as tasks"),
        ("color,cost,tasks,\nred,5,BB,y", ["R5 BB"], "column 4 is not used"),
        ("color,cost,tasks,\nred,5,BB,Y\nred,6,T,N", ["R5 BB", "R6 T"], "column 4 is not used"),
        ("color,cost,tasks,\nred,5,BB,Y", ["R5 BB Y"], "column 4 is read as tasks"),
        ("color,cost,tasks\nred,5,B,TT\nred,6,T,ok", ["R5 B TT", "R6 T"], "line 3: 'ok'"),
        ("# tasks,color,cost,task1\n1,red,5,BB", ["R5 BB"], "'# tasks' is not used"),
        ("rgb,color,cost\n#f00,red,5\n,blue,6\n#old,red,7", ["R5", "B6"], "line 4: '#old'"),
        ("color,cost,Task(s)\nred,5,B/Y", ["R5 BY"], "read as BY"),
        ("color,cost,tasks\nred,5,B - Y", ["R5 B Y"], r"read as B \| Y"),
        ("color,cost,Tasks (3),code\nred,5,BB Y,TR", ["R5 BB Y"], "'code' is not used"),
        ("name,color,cost\n,red,5\nred 6,,", ["R5"], r"no tile .* \(line 3: 'red 6'\)"),
        ("color,cost\nred,5\n?,?", ["R5"], r"no tile .* \(line 3: '\? \?'\)"),
        ("blue,6\ncolor,cost\nred,5", ["R5"], r"above the header .* \(line 1: 'blue,6'\)"),
        ("color,cost\nred,5\ncolor,cost,BB", ["R5"], r"repeated header .* \(line 3: 'BB'\)"),
        ('color,cost,comment\nred,5,"a\nblue,6,7"', ["R5"], r"quoted .* \(lines 2 to 3: 'blue,6"),
        ("color,cost,task\nred,5,BB Y", ["R5 BBY"], r"read as BBY \(line 2: 'BB Y'\)"),
        ("color,cost,tasks\nred,5,BB+Y", ["R5 BBY"], "read as BBY"),
        ("color,cost,tasks\nred,5,B/B;Y", ["R5 B B Y"], r"read as B \| B \| Y"),
        ('color,cost,tasks\nred,5,"B B, YY"', ["R5 B B YY"], r"read as B \| B \| YY"),
        (HEADER + "1,red,5,BB / Y", ["R5 BBY"], "read as BBY"),
        (tile(task1=["BB", "Y"], task2="T"), ["R5 BBY T"], "read as BBY"),
        (tile(tasks=["BB Y"]), ["R5 BBY"], "read as BBY"),
        (tile(copies=0, tags=["new"]), ["R5"], "'copies' is not used .*'tags' is not used"),
        (f'{{"tiles": {tile()}, "promos": {tile()}}}', ["R5"], "'promos' is not used"),
    ],
)
def test_what_is_not_used_or_not_certain_is_named(load, text, faces, words):
    with pytest.warns(nl.DeckWarning, match=words):
        assert list(load(text).values()) == faces


@settings(max_examples=400)
@given(seeds, st.sampled_from([deck_spellings.as_csv, deck_spellings.as_json]))
def test_random_decks_in_random_spellings(tmp_path, seed, write):
    rng = random.Random(seed)
    deck = made_up_deck(rng.randint(1, 8), seed, costs=(1, 99))
    data, unused = write(rng, deck)
    (tmp_path / "deck").write_bytes(data)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", nl.DeckWarning)
        assert nl.Deck.load(tmp_path / "deck") == deck
    assert len(caught) == bool(unused)
    assert all(f"{heading!r} is not used" in str(caught[0].message) for heading in unused)


@settings(max_examples=200)
@given(st.data())
def test_a_change_to_any_cell_shows(load, data):
    headings = st.sampled_from(["task1", "task2", "tasks", "", "Unnamed: 3", "goal"])
    header = ["color", "cost", *data.draw(st.lists(headings, max_size=4))]
    cells = st.lists(st.sampled_from(["", "", "BB", "y", "2B"]), max_size=5)
    rows = [["red", "5", *data.draw(cells)], data.draw(st.sampled_from([["B", "1"], ["", ""]]))]
    row = data.draw(st.sampled_from(rows))

    def outcome():
        try:
            return load("\n".join(map(",".join, [header, *rows])))
        except (nl.FormatError, nl.DeckWarning):
            return None

    before = outcome()
    row += [""] * 8
    row[data.draw(st.integers(2, 7))] += data.draw(st.sampled_from(["T", "R R", "x", "7"]))
    after = outcome()
    assert after is None or after != before


def test_the_work_does_not_grow_as_columns_times_rows(load):
    def calls(columns, rows):
        count = 0

        def note(*event):
            nonlocal count
            count += 1

        sys.setprofile(note)
        try:
            assert len(load(f"color,cost,task1{',' * columns}\n" + "red,1,B\n" * rows)) == rows
        finally:
            sys.setprofile(None)
        return count

    assert calls(16_000, 128) < 1.5 * (calls(16_000, 1) + calls(0, 128))


def test_a_long_warning_counts_what_it_does_not_quote(load):
    with pytest.warns(nl.DeckWarning, match="column 32 is not used [^;]*; and 970 more$"):
        load("color,cost\nred,1" + ",x" * 1000)


def zipped(size):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", CLEAN + "\0" * size)
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (zipped(0), r"\.xlsx, \.ods"),
        (zipped(2_000_000), r"\.xlsx, \.ods"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), r"\.xls workbook"),
        (b"%PDF-1.7\n", "PDF"),
        (b"{\\rtf1\\ansi id,color,cost}", "rich text"),
        (b'<?xml version="1.0"?><Workbook/>', "XML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_format_is_named(load, data, words):
    with pytest.raises(nl.FormatError, match=f"this is .*{words}.*; save the tiles as CSV"):
        load(data)


def test_tasks_as_counts(load):
    assert load('[{"color": "red", "cost": 2.0, "tasks": [{"blue": 2, "red": 1}]}]') == {
        1: "R2 BBR"
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no line is a header"),
        ("1,red,3,BB\n", "no line is a header"),
        ("Farbe;Kosten\nrot;3\n", "no line is a header .* starts with 'Farbe;Kosten'"),
        (HEADER + "1,red,3\u00b9,BB\n", "line 2: the cost must be a whole number"),
        (HEADER + "1,red,3\n#REF!,red,4\n", "line 3: the id must be a whole number"),
        (HEADER + "1,red,3,2B\n", "line 2: '2B' is no task"),
        (HEADER + "1,red,3,B" + " " * 20_000 + "x\n", "line 2: 'B  .* is no task"),
        ("color,cost,task1,Unnamed: 3\nred,1,B,YY\n", "line 2: 'YY' looks like .* 'Unnamed: 3'"),
        (HEADER, "there are no tiles"),
        ("color,cost,Time\nred,1,2\n", "line 1: the columns 'cost' and 'Time' both give the cost"),
        (HEADER + "1,red,,BB\n", "line 2: the cost must be a whole number"),
        (HEADER + "1,red,100,BB\n", "line 2: cost must be from 1 to 99"),
        (HEADER + "1,red,1.000,BB\n", "line 2: the cost 1.000 may be 1 or 1000"),
        (HEADER + "\n\n,red,1,BB\n", "line 4: the id must be a whole number"),
        (HEADER + "1,red,1,BX\n", "line 2: 'BX' is no task"),
        (HEADER + "1,red,1,B,B,B,YY\n", "line 2: a tile has at most three tasks"),
        ("color,cost,task1,goal2\nred,1,B,YY\n", "line 2: 'YY' looks like a task, but .* 'goal2'"),
        ("color,cost,tasks\nred,1,B Y\n", "line 2: 'B Y' may be one task or several"),
        ('color,cost,note\nred,1,"open\nblue,2,\n', "line 2: a quote is opened and never closed"),
        ("color,cost\n" + "red,1\n" * 100_000, "line 130: a deck has at most 128 tiles"),
        (HEADER + "x" * 200_000, "line 2: field larger"),
        (HEADER + "\n" * 1_000_000, "1 MB"),
        ("[" * 500_000, "nested"),
        ('[{"color": "red"}]', "tile 1: the cost is missing"),
        ('[{"color": "red", "cost": 2.5}]', "tile 1: the cost must be a whole number"),
        ('[{"color": "red", "cost": true}]', "tile 1: the cost must be a whole number"),
        ('[{"color": "red", "cost": 1, "goals": ["B"]}]', "if 'goals' holds them"),
        ('[{"color": "red", "cost": 1, "id": 5}, {"color": "red", "cost": 1}]', "tile 2: either"),
        ('{"cards": []}', "a deck is a list of tiles"),
        ('[{"color": "red",\n "cost": }]', "line 2, column 10"),
    ],
    ids=lambda value: value[-25:],
)
def test_wrong_or_ambiguous_content(load, text, words):
    with pytest.raises(nl.FormatError, match=words):
        load(text)


@pytest.mark.filterwarnings("ignore::nova_luna.DeckWarning")
@settings(max_examples=500)
@given(
    st.sampled_from(sorted((DATA / "decks").iterdir())),
    st.integers(0, 200),
    st.integers(0, 5),
    st.binary(max_size=3) | st.text('",;\n[]{}:1T ', max_size=3).map(str.encode),
)
def test_a_mangled_file_raises_format_error_alone(tmp_path, path, start, length, noise):
    data = path.read_bytes()
    (tmp_path / "deck").write_bytes(data[:start] + noise + data[start + length :])
    try:
        deck = nl.Deck.load(tmp_path / "deck")
    except nl.FormatError:
        return
    assert 1 <= len(deck) <= 5


@given(decks)
def test_a_saved_deck_loads(tmp_path, deck):
    deck.save(tmp_path / "deck.csv")
    assert nl.Deck.load(tmp_path / "deck.csv") == deck


def test_the_standard_deck_saves_as_its_tile_list(tmp_path):
    DECK.save(tmp_path / "deck.csv")
    assert (tmp_path / "deck.csv").read_bytes() == (
        ROOT / "python/nova_luna/_values/tiles.csv"
    ).read_bytes()


def test_a_json_file_that_starts_wrong_gets_a_json_error(tmp_path):
    (tmp_path / "deck.json").write_text('// my deck\n[{"color": "red", "cost": 1}]')
    with pytest.raises(nl.FormatError, match="line 1, column 1: this is not JSON"):
        nl.Deck.load(tmp_path / "deck.json")

"""Deck files, as people really save them."""

import io
import json
import random
import zipfile

import pandas as pd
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
    def load(content):
        (tmp_path / "deck").write_bytes(content.encode() if isinstance(content, str) else content)
        return {id: str(tile) for id, tile in nl.Deck.load(tmp_path / "deck").items()}

    return load


@pytest.mark.parametrize(
    "name",
    [
        *("clean.csv", "cyan.csv", "no-ids.json", "unicode-text.txt", "pandas-lists.csv"),
        *("spreadsheet.csv", "comments.csv", "wrapped-header.csv"),
    ],
)
def test_files_from_other_programs(load, name):
    assert load((DATA / "decks" / name).read_bytes()) == FACES


def test_one_column_for_all_tasks(load):
    assert load((DATA / "decks" / "one-task-column.csv").read_bytes()) == {1: "R5 BB Y"}


def test_copies(load):
    faces = load((DATA / "decks" / "copies.csv").read_bytes())
    assert faces == dict(enumerate(["T1"] * 2 + ["R5 BB Y"] * 3, 1))
    assert load("Qty,color,cost\n0,red,1\n,red,2") == {1: "R2"}
    assert load("id,color,cost,quantity\n7,red,1,1") == {7: "R1"}


def with_column(heading):
    """Two tiles with one more column, as CSV and as JSON."""
    tiles = [{"color": "red", "cost": n, "tasks": "BB", heading: n} for n in (6, 4)]
    return f"color,cost,task1,task2,task3,{heading}\nred,6,BB,,,6\nred,4,BB,,,4", json.dumps(tiles)


@pytest.mark.parametrize(
    "heading",
    [
        *("amount", "copy", "No. of copies", "Count", "tile_count", "TileCount", "# copies"),
        *("#Copies", "# of tiles", "Number of tiles", "How many?", "n", "x", "num", "Qty in deck"),
        *("Frequency", "multiplicity", "Duplicates", "pcs", "Total", "Tiles", "Copies2"),
    ],
)
def test_a_column_that_looks_like_a_count_is_never_skipped(load, heading):
    for text in with_column(heading):
        with pytest.raises(nl.FormatError, match=r"looks like a count.*rename it to 'copies'"):
            load(text)


@pytest.mark.parametrize(
    "heading", ["rating", "Country", "copyright", "discount", "num_tasks", "Note: count", "year"]
)
def test_other_extra_columns_are_skipped(load, heading):
    for text in with_column(heading):
        assert load(text) == {1: "R6 BB", 2: "R4 BB"}


def test_the_columns_of_a_deck_load_as_that_deck(load):
    text = pd.DataFrame(DECK.columns()).to_csv()
    assert load(text) == {id: str(tile) for id, tile in DECK.items()}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("wrong-color.csv", "line 3: unknown color 'purple'; .* turquoise, blue, red and yellow"),
        ("repeated-id.csv", "lines 3 and 4 both have id 2"),
        ("fractional-cost.csv", "line 2: the cost must be a whole number, not '2.5'"),
        ("fourth-task.csv", "line 2: 'task4' .* at most three tasks"),
        ("unknown-heading.csv", "line 2: '\u00dakol 1' might hold a task"),
        ("misspelled-key.json", "tile 1: 'tsak2' might hold a task"),
        ("some-ids-with-hash.csv", "line 4: .* line 2 has an id with #"),
        ("mixed-separators.csv", "line 3: "),
        ("all-in-column-a.csv", 'no header row found .*id,color,cost,task1,task2,task3"'),
    ],
)
def test_wrong_files(name, words):
    with pytest.raises(nl.FormatError, match=f"{name}: {words}"):
        nl.Deck.load(DATA / "decks" / name)


NOTES = {
    "za\u010d\u00e1tek": "cp1250 iso8859_2 cp852",
    "Gr\u00f6\u00dfe": "cp1252 cp850 mac_roman",
    "\u041b\u0443\u043d\u0430": "cp1251 koi8_r",
    "\u05d9\u05e8\u05d7": "cp1255",
    "\u6700\u521d\u306e\u8868": "cp932 gbk",
    "\ub2ec": "cp949",
    "\U0001f468\u200d\U0001f4bb \u2705": "",
}
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("note", NOTES)
def test_encodings_line_ends_and_delimiters(load, note):
    for encoding in *UNICODE, *NOTES[note].split():
        has_dash = encoding.startswith(("utf", "cp125"))
        text = "note,id,color,cost,task1,task2\n{},7,red,5,BB,{}\n"
        text = text.format(note, "\u2013" if has_dash else "-")
        for delimiter, end in zip(",;\t|", ["\n", "\r\n", "\r", "\n"], strict=True):
            data = text.replace(",", delimiter).replace("\n", end).encode(encoding)
            assert load(data) == {7: "R5 BB"}, encoding


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", " ,\u00a0"),
        CLEAN.replace("\n2", "\n#old ones\n# 9,red,1\n,,,,,\n" + HEADER + "2") + "\x1a",
        CLEAN.replace("\n", "\n#", 4),
        CLEAN.replace("task1,task2,task3", "Tasks,,"),
        CLEAN.replace("task1,task2,task3", "Task,Unnamed: 4,Unnamed: 5"),
        CLEAN.replace("task3", "task3,task4,count"),
        "," + CLEAN.replace("\n", "\n0,", 4),
        "|" + CLEAN.replace(",", " | ").replace("\n", "|\n|").replace("\n", "\n|--|:-:|\n", 1),
        "Colour,Time cost,Tasks (3)\nT,1,\nB,3,TRR\nR,5,BB Y\nY,6,T T | R R | T B\n",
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
        (tile(task1={"blue": 2}, task2=None, art=None, comment="BB"), "R5 BB"),
        (tile(tasks=["B", "Y", []]), "R5 B Y"),
        ("color,cost,tasks\nred,5,teal + red + red", "R5 TRR"),
        ("color,cost,tasks\nred,5,blue + blue yellow", "R5 BB Y"),
        ('color,cost,tasks\nred,5,"B B, Y"', "R5 BB Y"),
        ('color,cost,tasks\nred,5,"B B\nY"', "R5 BB Y"),
        ("color,cost,tasks\nred,5,['BB' 'Y']", "R5 BB Y"),
        ('color,cost,tasks\nred,5,"[BB, Y]"', "R5 BB Y"),
        ("color,cost,task\nred,5,BB | Y", "R5 BB Y"),
        ("color,cost,task\nred,5,TTR BB", "R5 TTR BB"),
        ("color,cost,task\nred,5,BB Y", "R5 BB Y"),
        ("color,cost,task,art\nred,5,BB,Y", "R5 BB"),
        ("Name,color,cost,Notes,goal\nY,red,5,BB,", "R5"),
        ("color,cost,Task(s)\nred,5,BB Y", "R5 BB Y"),
        ("color,cost,tasks\nred,5,['B' 'Y']", "R5 B Y"),
        ("color,cost,Task (2),Task (1)\nred,5,Y,BB", "R5 BB Y"),
        ("color,cost,task1,task2\nred,5,BB Y,B+Y", "R5 BBY BY"),
    ],
)
def test_one_task_or_several(load, text, face):
    assert load(text) == {1: face}


@settings(max_examples=300)
@given(seeds, st.sampled_from([deck_spellings.as_csv, deck_spellings.as_json]))
def test_random_decks_in_random_spellings(tmp_path, seed, write):
    rng = random.Random(seed)
    deck = made_up_deck(rng.randint(1, 8), seed, costs=(1, 99))
    (tmp_path / "deck").write_bytes(write(rng, deck))
    assert nl.Deck.load(tmp_path / "deck") == deck


def zipped(size):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", CLEAN + "\0" * size)
    return data.getvalue()


def test_a_workbook_is_named(load):
    for data in zipped(0), zipped(2_000_000), b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500):
        with pytest.raises(nl.FormatError, match=r"this is a workbook; save .* as CSV"):
            load(data)


def test_tasks_as_counts(load):
    assert load('[{"color": "red", "cost": 2.0, "tasks": [{"blue": 2, "red": 1}]}]') == {
        1: "R2 BBR"
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no header row found"),
        ("1,red,3,BB\n", "no header row found"),
        ("Farbe;Kosten\nrot;3\n", "no header row found .* starts with 'Farbe;Kosten'"),
        (HEADER + "1,red,3\u00b9,BB\n", "line 2: the cost must be a whole number"),
        (HEADER + "1,red,3\n#REF!,red,4\n", "line 3: the id must be a whole number"),
        (HEADER + "1,red,3,2B\n", "line 2: invalid task '2B'"),
        (HEADER, "no tiles found"),
        ("color,cost,Time\nred,1,2\n", "line 2: 'Time' is a second cost column"),
        (HEADER + "1,red,,BB\n", "line 2: the cost must be a whole number"),
        (HEADER + "1,red,100,BB\n", "line 2: cost must be from 1 to 99"),
        (HEADER + "1,red,1.000,BB\n", "line 2: the cost 1.000 might mean thousands"),
        (HEADER + "\n\n,red,1,BB\n", "line 4: the id must be a whole number"),
        (HEADER + "1,red,1,BX\n", "line 2: invalid task 'BX'"),
        (HEADER + "1,red,1,B,B,B,YY\n", "line 2: 'YY' has no heading; name column 7"),
        (HEADER + "1,red,1,BB / Y\n", "line 2: invalid task 'BB / Y'"),
        ("color,cost,tasks\nred,1,B,B,B,YY\n", "line 2: a tile can have at most three tasks"),
        ("color,cost,task1,goal2\nred,1,B,YY\n", "line 2: 'goal2' might hold a task"),
        ("color,cost,Task,Task\nred,1,B,YY\n", "line 2: 'Task' might hold a task"),
        ("color,cost,tasks,count\nred,1,B,1\n", "line 2: 'count' looks like a count"),
        ("id,color,cost,qty\n1,red,1,2\n", "line 2: copies cannot share an id"),
        ("color,cost,qty\nred,1,999999999\n", "line 2: a deck can have at most 128 tiles"),
        ("blue,6\ncolor,cost\nred,5", "line 1: this tile is above the header"),
        ('color,cost,note\nred,1,"a\nb"\nred,x', "line 4: the cost"),
        ("color,cost,tasks\nred,1,BB+Y\n", r"line 2: 'BB\+Y' could be one task or several"),
        (tile(task=["blue", "yellow"]), "tile 1: .* could be one task or several"),
        (f'{{"tiles": {tile()}, "promos": {tile()}}}', "unexpected key 'promos'"),
        ("color,cost,tasks\nred,1,B Y\n", "line 2: 'B Y' could be one task or several"),
        (
            'color,cost,note\nred,1,"open\nblue,2,\n',
            "line 2: an unclosed quote hides the tiles below",
        ),
        ("color,cost\n" + "red,1\n" * 100_000, "line 130: a deck can have at most 128 tiles"),
        (HEADER + "x" * 200_000, "line 2: the row is too long"),
        (HEADER + "#\n" * 1000, "line 1001: .* 1000 rows"),
        (HEADER + "\n" * 1_000_000, "1 MB"),
        ("[" * 500_000, "nested"),
        ('[{"color": "red"}]', "tile 1: the cost must be"),
        ('[{"color": "red", "cost": 2.5}]', "tile 1: the cost must be a whole number"),
        ('[{"color": "red", "cost": true}]', "tile 1: the cost must be a whole number"),
        ('[{"color": "red", "cost": 1, "goals": ["B"]}]', "'goals' might hold a task"),
        (
            '[{"color": "red", "cost": 1, "id": 5}, {"color": "red", "cost": 1}]',
            "tile 2: this tile has no id",
        ),
        ('{"cards": []}', "no tiles found"),
        ('[{"color": "red",\n "cost": }]', "line 2, column 10"),
    ],
    ids=lambda value: value[-25:],
)
def test_wrong_or_ambiguous_content(load, text, words):
    with pytest.raises(nl.FormatError, match=words):
        load(text)


@settings(max_examples=300)
@given(
    st.sampled_from(sorted((DATA / "decks").iterdir())),
    st.integers(0, 200),
    st.integers(0, 5),
    st.binary(max_size=3) | st.text('",;\n[]{}:1T ', max_size=3).map(str.encode),
)
def test_a_mangled_file_raises_only_format_error(tmp_path, path, start, length, noise):
    data = path.read_bytes()
    (tmp_path / "deck").write_bytes(data[:start] + noise + data[start + length :])
    try:
        deck = nl.Deck.load(tmp_path / "deck")
    except nl.FormatError:
        return
    assert 1 <= len(deck) <= 128


@given(decks)
def test_a_saved_deck_loads(tmp_path, deck):
    for name in "deck.csv", "deck.json":
        deck.save(tmp_path / name)
        assert nl.Deck.load(tmp_path / name) == deck
    assert len(json.loads((tmp_path / "deck.json").read_text())) == len(deck)


def test_csv_under_the_name_of_json_loads(tmp_path):
    (tmp_path / "deck.json").write_text(CLEAN)
    assert list(map(str, nl.Deck.load(tmp_path / "deck.json").values())) == list(FACES.values())


def test_the_standard_deck_saves_as_its_tile_list(tmp_path):
    DECK.save(tmp_path / "deck.csv")
    assert (tmp_path / "deck.csv").read_bytes() == (
        ROOT / "python/nova_luna/_values/tiles.csv"
    ).read_bytes()


def test_a_json_file_that_starts_wrong_gets_a_json_error(tmp_path):
    (tmp_path / "deck.json").write_text('// my deck\n[{"color": "red", "cost": 1}]')
    with pytest.raises(nl.FormatError, match="line 1, column 1: invalid JSON"):
        nl.Deck.load(tmp_path / "deck.json")

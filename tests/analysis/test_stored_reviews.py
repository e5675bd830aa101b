"""The stored format of a review. Reading and drawing one needs no search."""

import json
import pickle

import jsonschema
import pytest

import nova_luna as nl
from helpers import DATA, ROOT, played

STORED = DATA / "stored"
TEXT = (STORED / "review-v1.json").read_text()


@pytest.mark.parametrize("name", ["review-v1.json", "review-v1-resigned.json"])
def test_a_sample_opens_whole_and_fits_the_schema(backend, name):
    text = (STORED / name).read_text()
    review, fields = nl.Review.from_json(text), json.loads(text)
    jsonschema.validate(fields, json.loads((ROOT / "docs/schemas/review.schema.json").read_text()))
    written = json.loads(review.to_json())
    assert written.pop("accuracy") == pytest.approx(fields.pop("accuracy"))
    assert written == fields
    assert [each.to_dict() for each in review.moves] == fields["moves"]
    assert pickle.loads(pickle.dumps(review.moves)) == review.moves
    if "resigned" in name:
        assert (fields["resigned"], review.moves[0].position.handicap) == (2, (4, 0, 1))


def test_the_manuals_picture_shows_the_sample():
    picture = (ROOT / "docs" / "review.svg").read_text(encoding="utf-8")
    assert picture == nl.Review.from_json(TEXT).to_svg() + "\n"


def test_it_keeps_the_fields_that_the_first_release_printed():
    old, new = json.loads((STORED / "review-printed-v1.json").read_text()), json.loads(TEXT)
    for before, now in (old, new), (old["moves"][0], new["moves"][0]):
        assert {key: type(now[key]) for key in before} == {k: type(v) for k, v in before.items()}
    luck = sum(-each["luck"] if each["player"] else each["luck"] for each in new["moves"])
    assert new["luck"] == pytest.approx([luck, -luck])
    assert new["loss"][1] == pytest.approx(sum(m["loss"] for m in new["moves"] if m["player"]))


@pytest.mark.rust
def test_it_never_reveals_the_pile():
    game, search = played(nl.Game(seed=3), 14), nl.bots.Search(iterations=20)
    texts = {nl.review(g, search=search, seed=0).to_json() for g in (game, game.determinize(1))}
    [fields] = map(json.loads, texts)
    drawn = [tile.id for event in game.events() for tile in event.drawn]
    assert [id for draw in fields["draws"] for id in draw["tiles"]] == drawn != []


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        (["format"], "nova-luna-game", "format must be 'nova-luna-review'"),
        (["version"], 2, "version 2 is newer"),
        (["players"], 3, "must have a length of 3"),
        (["names"], ["Ada"], "names must have a length of 2"),
        (["seed"], "-1", "seed must be a string of digits"),
        (["chances"], [[0.5, 0.5]], "chances must have a length"),
        (["chances", 1, 0], 1.5, r"chances\[1\]\[0\] must be a number from 0 to 1"),
        (["moves", 0, "loss"], float("nan"), r"moves\[0\].loss must be a number"),
        (["moves", 0, "line"], [], r"moves\[0\].line must start with"),
        (["moves", 0, "best_line", 1], "68@9,9", r"moves\[0\]: tile 68 is not on offer"),
        (["draws"], [], "draws must list exactly the tiles"),
        (["draws", 0, "move"], 0, "must be the number of a move"),
        (["draws", 0, "tiles", 0], 5, "tile 5 is not in the pile"),
        (["start", "moon"], 12, "start: moon must be"),
        (["resigned"], 0, "resigned: the game is over"),
    ],
)
def test_a_wrong_document_is_refused(path, value, words):
    fields = inner = json.loads(TEXT)
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    with pytest.raises(nl.FormatError, match=words):
        nl.Review.from_json(json.dumps(fields))

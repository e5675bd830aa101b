"""The lesson: a small position to play for each idea in the game. The URL holds the moves."""

from collections.abc import Callable
from dataclasses import dataclass

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue as Reply

import nova_luna as nl

pages = Blueprint("lesson", __name__)


@dataclass(frozen=True)
class Chapter:
    title: str
    #: Paragraphs that explain the idea.
    text: list[str]
    goal: str
    is_solved: Callable[[nl.Game], bool]
    praise: str
    #: Shown after a failed attempt.
    hint: str
    #: The learner's display, and the tile ids on the wheel from the slot after the moon.
    display: dict[tuple[int, int], int]
    wheel: list[int | None]
    #: The goal after the first move, in a chapter that takes two.
    next_goal: str = ""
    #: The opponent's tiles, in a row. Their total cost sets how long the learner keeps the turn.
    opponent: tuple[int, ...] = (34, 68, 51)
    shows_opponent: bool = False
    #: How many tiles the learner may place.
    placements: int = 1
    discs: int = 20

    def start(self) -> nl.Game:
        opponent = {(x, 0): id for x, id in enumerate(self.opponent)}
        wheel = [None, *self.wheel, *[None] * (11 - len(self.wheel))]
        position = nl.Position([self.display, opponent], wheel, moon=0, discs=self.discs)
        game = nl.Game.from_position(position, seed=0)
        game.metadata["names"] = ["You", "Luna"]
        return game

    def has_failed(self, game: nl.Game) -> bool:
        placed = sum(isinstance(move, nl.Place) for move in game.history)
        return not self.is_solved(game) and (placed >= self.placements or game.current_player != 0)


def _discs_placed(game: nl.Game) -> int:
    return sum(event.discs_placed for event in game.events())


#: The tiles that a refill brings. The first is blue, which solves the chapter on refilling.
_DEAL = [22, 43, 60, 9, 39, 26, 56, 6, 46]

CHAPTERS = [
    Chapter(
        "Take a tile",
        [
            "On your turn, take one of the next three tiles clockwise from the moon. The moon "
            "moves to its place.",
            "Put the tile in your own area, called your display. It must touch one of your tiles.",
        ],
        goal="Choose one of the three outlined tiles, then the dashed cell.",
        next_goal="Now take another tile, and put it next to the first.",
        is_solved=lambda game: len(game.history) == 2,
        praise="Each move takes the moon further around the wheel, and puts new tiles on offer.",
        hint="",
        display={},
        wheel=[22, 43, 6, 60, 9, 39, 26, 56, 46, 4, 21],
        placements=2,
    ),
    Chapter(
        "Complete a task",
        [
            "Each white box on a tile is a task. Its shapes, called dots, show the neighbors that "
            "the tile needs. Diagonals don't count.",
            "A completed task gets one of your discs. Place all your discs first, and you win.",
        ],
        goal="Your turquoise tile needs one blue neighbor. Give it one.",
        is_solved=lambda game: _discs_placed(game) > 0,
        praise="Task completed, and a disc placed. The other task still needs two red tiles.",
        hint="Take the blue tile, and put it right next to the turquoise one.",
        display={(0, 0): 14, (1, 0): 52},
        wheel=[55, 18, 6, 43, 26, 60, 9, 39],
    ),
    Chapter(
        "Build a chain",
        [
            "Tiles of one color that touch form a chain. If a chain touches a tile, every tile in "
            "the chain counts toward that tile's tasks.",
            "A tile never counts toward its own tasks.",
        ],
        goal="Your yellow tile is boxed in. Complete its blue task anyway.",
        is_solved=lambda game: _discs_placed(game) > 0,
        praise="Both blue tiles count, although only one of them touches the yellow tile.",
        hint="Put the new blue tile next to your blue tile, so that they form a chain.",
        display={(0, 0): 63, (1, 0): 18, (-1, 0): 1, (0, 1): 2, (0, -1): 3},
        wheel=[38, 56, 19, 43, 26, 60, 9, 39],
    ),
    Chapter(
        "Several tasks at once",
        [
            "The tile that you place can complete its own tasks too, and one neighbor can count "
            "for many tasks.",
            "Before you place a tile, pink rings show the tasks that it would complete.",
        ],
        goal="Place three discs with one tile.",
        is_solved=lambda game: _discs_placed(game) >= 3,
        praise="Three discs in one move. Each neighbor counted for two tasks.",
        hint="The turquoise 7 needs blue, red and yellow neighbors. One cell has all three.",
        display={(0, 0): 35, (-1, 0): 1, (1, 0): 2, (-1, 1): 18, (1, 1): 52},
        wheel=[19, 17, 55, 43, 26, 60, 9, 39],
    ),
    Chapter(
        "Spend your time well",
        [
            "The large number on a tile is its cost. It moves your marker along the time track.",
            "Whoever is furthest behind moves next. If markers share a space, the one that arrived "
            "last goes first.",
        ],
        goal="You are at time 5, and Luna is at 8. Make two moves in a row.",
        next_goal="You have not passed Luna, so it is your turn again. Take any tile.",
        is_solved=lambda game: len(game.history) == 2,
        praise="Cheap tiles give you more moves. Expensive tiles have easier tasks.",
        hint="That took you past Luna, so it is her turn. Choose a tile that costs 3 or less.",
        display={(0, 0): 14},
        wheel=[49, 23, 63, 43, 26, 60, 9, 39],
        opponent=(34, 35),
        shows_opponent=True,
        placements=2,
    ),
    Chapter(
        "Refill the wheel",
        [
            "When only one or two tiles are left, you may refill the wheel before you take one. "
            "It costs no time.",
            "An empty wheel is refilled automatically.",
        ],
        goal="Neither of these tiles helps you. Press Refill.",
        next_goal="Now use one of the new tiles to complete a task.",
        is_solved=lambda game: _discs_placed(game) > 0,
        praise="The refill brought the blue tile that you needed. You won't always be so lucky.",
        hint="Press Refill first. Then put the blue tile next to the turquoise 5.",
        display={(0, 0): 14, (1, 0): 52},
        wheel=[None, 54, None, None, None, None, 2],
        opponent=(34, 49),
        shows_opponent=True,
    ),
    Chapter(
        "Win the game",
        [
            "Everyone starts with 20 discs, and the first to place them all wins at once.",
            "If the tiles run out first, the player with the fewest discs left wins.",
        ],
        goal="You have two discs left. Find the one move that wins.",
        is_solved=lambda game: game.winner == 0,
        praise="You won! You now know everything you need for a real game.",
        hint="The red tile can finish a task on your turquoise tile, and one of its own.",
        display={(0, 0): 14, (-1, 0): 18, (1, 0): 35, (1, 1): 65},
        wheel=[1, 19, 48, 43, 26, 60, 9, 39],
        opponent=(34, 68, 52),
        shows_opponent=True,
        discs=4,
    ),
]


@pages.get("/learn")
def chapter() -> Reply:
    number, line = request.args.get("chapter", 1, int), request.args.getlist("line")
    if not 1 <= number <= len(CHAPTERS):
        abort(404, f"The lesson has chapters 1 to {len(CHAPTERS)}.")
    current = CHAPTERS[number - 1]
    game = current.start()
    for move in line:
        game.play(move, deal=_DEAL if game.num_draws(move) else None)
    context = {"chapters": CHAPTERS, "chapter": current, "number": number, "line": line}
    return render_template("lesson.html", game=game, **context)

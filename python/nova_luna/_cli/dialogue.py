"""The dialogue of ``nova-luna play``, which asks for a tile and then for a cell."""

import contextlib
import io
import itertools
import os
import random
import sys

from nova_luna import (
    Ending,
    FormatError,
    Game,
    IllegalMoveError,
    Move,
    NovaLunaError,
    Place,
    SetupError,
    parse_move,
)
from nova_luna._cli import output
from nova_luna._cli.hint import advice
from nova_luna._game import agents, referee
from nova_luna._game.agents import AnyBot
from nova_luna._render import lines, text
from nova_luna._values import checks
from nova_luna._values.words import printable
from nova_luna.bots import Search

HOW_TO_MOVE = "Type a choice's number, or a move such as 17@2,-1 (tile 17 to x=2, y=-1). Or:"
WORDS = {
    "back": "choose another tile",
    "hint": "the moves that the strongest bot likes",
    "undo": "take back your last move, and the bots' replies",
    "table": "show the table again",
    "log": "the moves so far",
    "save [FILE]": "the game is saved after every move; this tells or changes where",
    "resign": "give the game up, for good",
    "quit": "stop, to go on later",
}
HOW_TO_READ = (
    "A tile reads '#15 T6 BB YY R': its id, its color (Turquoise, Blue, Red, Yellow), its cost in "
    "time, and its tasks. A task takes a disc (*) once chains of those colors touch the tile. "
    "A number such as 3) is a free cell, and +2 after a choice means that it can complete two "
    "tasks. Place all your discs to win."
)


class Dialogue:
    def __init__(
        self, game: Game, bots: list[AnyBot | None], adviser: AnyBot, path: str | None
    ) -> None:
        """`bots` has each seat's bot, or None for a person. `path` is the game's file, if any."""
        self.game, self.bots, self.adviser, self.path = game, bots, adviser, path or ""
        self.seed = checks.seed_or_random(game.seed)
        self.shuffles = random.Random(self.seed)
        self.names = text.names(game._scene(), output.style())
        #: The placements of the chosen tile, while the question is for its cell.
        self.cells: list[Place] = []
        #: Why the game is not saved, for as long as that lasts.
        self.trouble = ""

    def play(self) -> None:
        """Plays until the end, or until the person quits, ends the input or presses Ctrl-C."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="surrogateescape")
        if sys.stdin.isatty() and sys.stdout.isatty():
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401 (importing it gives `input` line editing)
        game = self.game
        try:
            while not game.is_over:
                if (bot := self.bots[game.current_player]) is not None:
                    self._move(
                        referee.ask(
                            agents.resolve(bot), game, self.seed, len(game.history), "this game"
                        )
                    )
                elif not self._take_turn():
                    return
        except KeyboardInterrupt:
            print()
            return
        self._show_result()

    def save(self, path: str = "") -> str:
        """Saves to the same file as before, or from now on to a new one. Returns its path."""
        path = path or self.path
        if os.path.isfile(path) and os.path.realpath(path) != os.path.realpath(self.path):
            raise SetupError(f"{path} exists already; choose another name, or --resume it")
        self.game.save(path)
        self.path, self.trouble = path, ""
        return path

    def _take_turn(self) -> bool:
        """Asks until the game has changed. Returns whether to go on."""
        self._show([])
        while True:
            line = self._read()
            word, _, argument = line.partition(" ")
            try:
                match word.lower():
                    case "quit" | "q" | "exit":
                        return False
                    case "undo" | "u" if not self.cells:
                        self._undo()
                        return True
                    case "resign" if not argument:
                        self.game.resign(self.game.current_player)
                        self._autosave()
                        return True
                    case "back" | "b" | "undo" | "u":
                        self._show([])
                    case "table" | "t" | "":
                        self._show(self.cells)
                    case "hint" | "h":
                        _say(*self._hints())
                    case "save" | "s":
                        _say(f"Saved to {self.save(os.path.expanduser(argument.strip()))}.")
                    case "log" | "l":
                        told = [event.describe(names=self.names) for event in self.game.events()]
                        _say(*told or ["No move has been made."])
                    case "help" | "?":
                        _help()
                    case _:
                        moves = self._chosen(line)
                        if len(moves) == 1:
                            self._move(moves[0])
                            return True
                        self._show([move for move in moves if isinstance(move, Place)])
            except (NovaLunaError, OSError, ValueError) as error:
                _say(f"Sorry: {output.cause(error)}.")

    def _read(self) -> str:
        if self.trouble:
            _say(f"The game is not saved ({self.trouble}). Type 'save FILE' to try elsewhere.")
        options = "cell, back, hint, help" if self.cells else "tile, hint, undo, help"
        try:
            line = input(f"{self.names[self.game.current_player]} ({options})> ")
        except EOFError:
            print()
            return "quit"
        # PowerShell starts what it pipes with a byte-order mark.
        line = line.lstrip("\ufeff").strip()
        if not sys.stdin.isatty():
            print()
            self._refuse_a_blind_number(line)
        return line

    def _refuse_a_blind_number(self, line: str) -> None:
        """A script sees no question, and may mean a move's place among the legal moves."""
        legal = self.game.legal_moves()
        places = {str(number): [move] for number, move in enumerate(legal, 1)}
        if self._choices().get(line) != places.get(line):
            raise SetupError(f"from a pipe, give each move as text, such as {legal[0]}")

    def _choices(self) -> dict[str, list[Move]]:
        """The moves that each number stands for."""
        moves = self.cells or self.game.legal_moves()
        groups = itertools.groupby(moves, None if self.cells else _tile_id)
        return {str(number): list(group) for number, (_, group) in enumerate(groups, 1)}

    def _chosen(self, line: str) -> list[Move]:
        """The moves that an answer leaves to choose from."""
        choices = self._choices()
        if line in choices:
            return choices[line]
        is_cell = self.cells and "," in line and "@" not in line
        try:
            return [parse_move(f"{self.cells[0].tile_id}@{line}" if is_cell else line)]
        except FormatError:
            wanted = f"a number from 1 to {len(choices)}, a move such as {choices['1'][0]}"
            raise FormatError(
                f"{checks.shown(line)} is not a choice; type {wanted}, or 'help'"
            ) from None

    def _show(self, cells: list[Place]) -> None:
        """The table, and the question for a tile or for one of these cells."""
        self.cells = cells
        game, style, choices = self.game, output.style(), self._choices()
        scene = game._scene()
        if cells:
            numbered = zip(choices, cells, strict=True)
            free = {(move.x, move.y): f"{n}){self._gain([move])}" for n, move in numbered}
            question = [f"Where does {style.face(game.deck[cells[0].tile_id])} go?"]
        else:
            free, entries = {}, []
            for number, moves in choices.items():
                id = _tile_id(moves[0])
                what = style.face(game.deck[id]) if id else moves[0]
                entries.append(f"{number}) {what} {self._gain(moves)}".rstrip())
            question = [*text.listing("Offer: ", entries, style), *text.upcoming(scene, style)]
        table = text.displays(scene, style, game.current_player, free)
        print("", *table, "", *text.summary(scene, style), *question, sep="\n")

    def _gain(self, moves: list[Move]) -> str:
        """The most tasks that one of the moves completes, if any."""
        most = max(len(self.game.preview(move)) for move in moves)
        return f"+{most}" if most else ""

    def _show_result(self) -> None:
        game, scene, style = self.game, self.game._scene(), output.style()
        print("", *text.displays(scene, style, game.ranking[0], {}), "", sep="\n")
        if game.winner is None:
            result = f"The score is {game.score}; under 100 is good."
        else:
            wins = "wins the tie-break" if game.ending is Ending.TIE_BREAK else "wins"
            ranking = text.in_order(scene, style, game.ranking)
            result = f"{self.names[game.winner]} {wins}. Ranking: {ranking}."
        _say(f"{scene.reason}.", f"Game over. {result}")

    def _move(self, move: Move) -> None:
        game, phase = self.game, self.game.phase
        game.play(move)
        self._autosave()
        _say(game.events()[-1].describe(names=self.names))
        if game.phase != phase and not game.is_over:
            _say(f"Phase 1 is over, with a note of {game.note}.")

    def _autosave(self) -> None:
        try:
            self.save()
        except (OSError, NovaLunaError) as error:
            self.trouble = output.cause(error)

    def _undo(self) -> None:
        """Goes back to before the last move that a person made. Nobody gets to know the pile."""
        events = self.game.events()
        by_people = [n for n, event in enumerate(events) if self.bots[event.player] is None]
        if not by_people:
            raise IllegalMoveError("there is no move of yours to undo")
        undone = events[by_people[-1] :]
        has_drawn = any(event.drawn for event in undone)
        if has_drawn and self.bots.count(None) > 1:
            raise IllegalMoveError("tiles were drawn and seen, so that cannot be taken back")
        told = [f"Took back {self.game.undo()}." for _ in undone]
        if has_drawn:
            self.game._engine.determinize(self.shuffles.getrandbits(64))
            told.append("The tiles that were drawn are shuffled back into the pile.")
        self._autosave()
        _say(*told)

    def _hints(self) -> list[str]:
        """The best move of each of the best answers. All other tiles count as one answer."""
        numbers = {move: f"{n}) " for n, moves in self._choices().items() for move in moves}
        if not isinstance(self.adviser, Search):
            move = referee.ask(
                agents.resolve(self.adviser), self.game, checks.seed_or_random(None), 0, "a hint"
            )
            return [f"Hint: {numbers.get(move, '')}{move}"]
        best: dict[str, str] = {}
        for rating in self.adviser.rate(self.game):
            best.setdefault(numbers.get(rating.move, ""), advice(rating, self.game.num_players))
        return [f"Hint: {number}{words}" for number, words in best.items()][:3]


def _tile_id(move: Move) -> int:
    return move.tile_id if isinstance(move, Place) else 0


def _say(*paragraphs: str) -> None:
    for paragraph in paragraphs:
        print(*lines.wrap(printable(paragraph), output.style().width), sep="\n", flush=True)


def _help() -> None:
    _say(HOW_TO_MOVE)
    for word, does in WORDS.items():
        print(*lines.wrap(does, output.style().width, f"  {word:13}"), sep="\n")
    _say(HOW_TO_READ)

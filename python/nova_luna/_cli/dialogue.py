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
    Rating,
    SetupError,
    parse_move,
)
from nova_luna._cli import output
from nova_luna._cli.hint import advice
from nova_luna._game import referee
from nova_luna._game.agents import Agent
from nova_luna._render import lines, text
from nova_luna._values import checks
from nova_luna._values.words import printable
from nova_luna.bots import Search

HOW_TO_MOVE = "Type the number of a choice, a move such as 17@2,-1 (tile 17 to x=2, y=-1), or:"
COMMANDS = {
    "back": "choose a different tile",
    "hint": "show the best moves, according to the strongest bot",
    "undo": "take back your last move and the bots' replies",
    "table": "show the table again",
    "log": "list the moves so far",
    "save [FILE]": "show or change the file that the game is saved to after every move",
    "resign": "give up the game (this cannot be undone)",
    "quit": "stop now and continue later",
}
HOW_TO_READ = (
    "A tile looks like '#15 T6 BB YY R': its id, its color (Turquoise, Blue, Red or Yellow), its "
    "cost in time, and its tasks. A task gets a disc (*) once the tile touches chains with enough "
    "tiles of those colors. A number such as 3) marks a free cell, and +2 after a choice means "
    "that it can complete two tasks. The first player to place all their discs wins."
)


class Dialogue:
    def __init__(
        self, game: Game, bots: list[Agent | None], adviser: Agent, path: str | None
    ) -> None:
        """`bots` has None for a person's seat. `adviser` gives hints. `path` is the game's file."""
        self.game, self.bots, self.adviser, self.path = game, bots, adviser, path or ""
        self.seed = checks.seed_or_random(game.seed)
        self.shuffles = random.Random(self.seed)
        self.names = text.names(game._scene(), output.style())
        #: The legal placements of the chosen tile, while the player is choosing a cell.
        self.cells: list[Place] = []
        #: Why the last attempt to save failed, or "" if it worked.
        self.save_error = ""

    def play(self) -> None:
        """Play until the game ends, the input ends, or the user quits or presses Ctrl-C."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="surrogateescape")
        if sys.stdin.isatty() and sys.stdout.isatty():
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401 (importing it gives `input` line editing)
        game = self.game
        try:
            while not game.is_over:
                if (bot := self.bots[game.current_player]) is not None:
                    self._move(referee.ask(bot, game, self.seed, len(game.history), "this game"))
                elif not self._take_turn():
                    return
        except KeyboardInterrupt:
            print()
            return
        self._show_result()

    def save(self, path: str = "") -> str:
        """Save the game and return the path. A new path is also used for all later saves."""
        path = path or self.path
        if os.path.isfile(path) and os.path.realpath(path) != os.path.realpath(self.path):
            raise SetupError(
                f"{path} already exists; choose another name, or open it with --resume"
            )
        self.game.save(path)
        self.path, self.save_error = path, ""
        return path

    def _take_turn(self) -> bool:
        """Prompt until the game changes. Return False if the user quits."""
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
                        for hint in self._hints():
                            print(*lines.hang(hint, output.style().width), sep="\n")
                    case "save" | "s":
                        _say(f"Saved to {self.save(os.path.expanduser(argument.strip()))}.")
                    case "log" | "l":
                        messages = [
                            event.describe(names=self.names) for event in self.game.events()
                        ]
                        _say(*messages or ["No moves yet."])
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
        if self.save_error:
            _say(f"The game was not saved ({self.save_error}). Try another file with 'save FILE'.")
        options = "cell, back, hint, help" if self.cells else "tile, hint, undo, help"
        try:
            line = input(f"{self.names[self.game.current_player]} ({options})> ")
        except EOFError:
            print()
            return "quit"
        # PowerShell puts a byte-order mark at the start of piped input.
        line = line.lstrip("\ufeff").strip()
        if not sys.stdin.isatty():
            print()
        return line

    def _choices(self) -> dict[str, list[Move]]:
        """The moves that each number stands for."""
        moves = self.cells or self.game.legal_moves()
        groups = itertools.groupby(moves, None if self.cells else _tile_id)
        return {str(number): list(group) for number, (_, group) in enumerate(groups, 1)}

    def _chosen(self, line: str) -> list[Move]:
        """The moves that match an answer: one move, or all placements of the chosen tile."""
        choices = self._choices()
        if line in choices:
            return choices[line]
        is_cell = self.cells and "," in line and "@" not in line
        try:
            return [parse_move(f"{self.cells[0].tile_id}@{line}" if is_cell else line)]
        except FormatError:
            wanted = f"a number from 1 to {len(choices)}, a move such as {choices['1'][0]}"
            raise FormatError(
                f"{checks.shown(line)} is not one of the choices; type {wanted}, or 'help'"
            ) from None

    def _show(self, cells: list[Place]) -> None:
        """Show the table, and ask for one of these cells, or for a tile if there are none."""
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
        """A label such as "+2" for the most tasks that any of the moves completes."""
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
            _say(f"Phase 1 is over, and scored {game.note} points.")

    def _autosave(self) -> None:
        try:
            self.save()
        except (OSError, NovaLunaError) as error:
            self.save_error = output.cause(error)

    def _undo(self) -> None:
        """Take back a person's last move and all later moves, without revealing the pile."""
        events = self.game.events()
        by_people = [n for n, event in enumerate(events) if self.bots[event.player] is None]
        if not by_people:
            raise IllegalMoveError("you have no move to undo")
        undone = events[by_people[-1] :]
        has_drawn = any(event.drawn for event in undone)
        if has_drawn and self.bots.count(None) > 1:
            raise IllegalMoveError("that move cannot be taken back, because it revealed new tiles")
        messages = [f"Took back {self.game.undo()}." for _ in undone]
        if has_drawn:
            self.game._engine.determinize(self.shuffles.getrandbits(64))
            messages.append("The tiles that were drawn have been shuffled back into the pile.")
        self._autosave()
        _say(*messages)

    def _hints(self) -> list[str]:
        """The best move for each of the three best choices.

        When the question is for a cell, all other tiles together count as one choice.
        """
        numbers = {move: f"{n}) " for n, moves in self._choices().items() for move in moves}
        search, position = self.adviser.bot, self.game.position()
        if not isinstance(search, Search):
            move = referee.ask(self.adviser, self.game, 0, 0, "a hint")
            return [f"Hint: {numbers.get(move, '')}{move}"]
        best: dict[str, Rating] = {}
        for rating in search.rate(position, random.Random(0)):
            best.setdefault(numbers.get(rating.move, ""), rating)
        top = list(best.items())[:3]
        return [f"Hint: {number}{advice(rating, position, self.names)}" for number, rating in top]


def _tile_id(move: Move) -> int:
    return move.tile_id if isinstance(move, Place) else 0


def _say(*paragraphs: str) -> None:
    for paragraph in paragraphs:
        print(*lines.wrap(printable(paragraph), output.style().width), sep="\n", flush=True)


def _help() -> None:
    _say(HOW_TO_MOVE)
    for word, does in COMMANDS.items():
        print(*lines.wrap(does, output.style().width, f"  {word:13}"), sep="\n")
    _say(HOW_TO_READ)

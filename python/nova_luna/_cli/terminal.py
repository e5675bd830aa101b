"""The dialogue of ``nova-luna play``."""

import contextlib
import os
import shutil
import sys
from collections.abc import Callable

from nova_luna import Game, IllegalMoveError, Move, NovaLunaError, Place
from nova_luna._cli import hints, news, screens, streams
from nova_luna._cli.questions import AnyMove, Question, WhichCell, WhichTile
from nova_luna._cli.screens import Page
from nova_luna._game import referee
from nova_luna._game.referee import AnyBot
from nova_luna._render import lines, text
from nova_luna._values import checks
from nova_luna._values.errors import FormatError
from nova_luna._values.moves import parse_move
from nova_luna._values.words import printable
from nova_luna.bots import Search

HOW_TO_MOVE = "Type a choice's number, or a move such as 17@2,-1 (tile 17 to x=2, y=-1). Or:"
WORDS = {
    "back": "choose another tile",
    "hint": "the moves that the strongest bot likes",
    "undo": "take back your last move, and the bots' replies",
    "table": "every player's display, in full",
    "log": "the latest moves",
    "save [FILE]": "the game is saved after every move; this tells or changes where",
    "quit": "stop, to go on later",
}
HOW_TO_READ = (
    "A tile reads '#15 T6 BB YY R': its id, its color (Turquoise, Blue, Red, Yellow), its cost in "
    "time, and its tasks. Where room is short it reads '[T] BB R': its color and its open tasks. "
    "A task takes a disc (*) once chains of those colors touch the tile. A dot or a number such as "
    "3) is a free cell, and +2 after a choice means that it can complete two tasks. "
    "Place all your discs to win."
)


class Terminal:
    def __init__(
        self,
        game: Game,
        bots: list[AnyBot | None],
        adviser: AnyBot,
        save: Callable[[str | None], str],
    ) -> None:
        """`bots` has each seat's bot, or None for a person."""
        self.game, self.bots, self.adviser, self.save = game, bots, adviser, save
        #: Whether a person types the answers. They may also come from a pipe or a file.
        self.is_typed = sys.stdin.isatty()
        self.news = news.News(is_limited=self.is_typed and None in bots)
        #: Why the game is not saved, for as long as that lasts.
        self.trouble: list[str] = []
        self._measure()
        self.names = text.names(game._scene(), self.style)

    def _measure(self) -> None:
        """Takes the size of the window, which may change during a game."""
        self.style, size = streams.style(), shutil.get_terminal_size()
        if self.is_typed:
            self.style = self.style._replace(width=size.columns)
        # The last answer, an empty line and the prompt take a line each.
        self.height = max(size.lines - 3, 1)

    def play(self) -> None:
        """Plays until the end, or until the person quits, ends the input or presses Ctrl-C."""
        if self.is_typed and sys.stdout.isatty():
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401 (importing it gives `input` line editing)
        seed = checks.seed_or_random(self.game.seed)
        try:
            while not self.game.is_over:
                if (bot := self.bots[self.game.current_player]) is not None:
                    self._move(
                        referee.ask(bot, self.game, seed, len(self.game.history), "this game")
                    )
                elif not self._take_turn():
                    return
        except (EOFError, KeyboardInterrupt):
            print()
            return
        finally:
            used = self.news.close(self.style.width, in_full=True)
        self._show_result(used)

    def _show_result(self, used: int) -> None:
        scene = self.game._scene()._replace(reason=None)
        result = self._wrap(*news.of_result(self.game, self.style))
        if self.news.is_limited:
            height = self.height - min(used, self.height // 3) - 1
            page = screens.overview(scene, self.game.ranking[0], result, self.style, height)[0]
        else:
            page = [text.table(scene, self.style), "", *result]
        print("", *page, sep="\n")

    def _wrap(self, *paragraphs: str) -> list[str]:
        return [line for each in paragraphs for line in lines.wrap(each, self.style.width)]

    def _packed(self, sentences: list[str]) -> list[str]:
        """A screen is short of lines, while a script wants a line for each sentence."""
        return lines.flow(self._wrap(*sentences), self.style.width) if self.is_typed else sentences

    def _move(self, move: Move) -> None:
        phase = self.game.phase
        self.game.play(move)
        self._autosave()
        event = self.game.last_event
        assert event is not None
        told = list(news.of_move(event, self.names[event.player]))
        if self.game.phase != phase and not self.game.is_over:
            told.append(f"Phase 1 is over, with a note of {self.game.note}.")
        self.news.tell(self._packed(told), event)

    def _autosave(self) -> None:
        """A failure is told with the next question, however many moves come before that."""
        try:
            self.save(None)
            self.trouble = []
        except (OSError, NovaLunaError) as error:
            cause = getattr(error, "strerror", error)
            self.trouble = [f"The game is not saved ({cause}). Type 'save FILE' to try elsewhere."]

    def _take_turn(self) -> bool:
        """Asks until the game has changed. Returns whether to go on."""
        first = WhichTile(self.game) if self.is_typed else AnyMove(self.game)
        question: Question = first
        pages = self._pages(question)
        while True:
            line = self._read(question, pages)
            command, _, argument = line.partition(" ")
            self._measure()
            try:
                match command.lower():
                    case "quit" | "q" | "exit":
                        return False
                    case "undo" | "u" if question is first:
                        self._undo()
                        return True
                    case "back" | "b" | "undo" | "u":
                        question = first
                        pages = self._pages(question)
                    case "" if self.is_typed:
                        pages = pages[1:] or self._pages(question)
                    case "hint" | "h":
                        pages = self._reply(question, *self._hints(question))
                    case "save" | "s":
                        path, self.trouble = self.save(os.path.expanduser(argument.strip())), []
                        pages = self._reply(question, f"Saved to {path}.")
                    case "table" | "t":
                        table = screens.whole_table(self.game._scene(), self.style, self.height)
                        pages = self._aside(question, table)
                    case "log" | "l":
                        pages = self._aside(question, [self._log()[-self.height :]])
                    case "help" | "?" | "":
                        pages = self._aside(question, screens.paged(self._help(), self.height))
                    case _:
                        moves = self._chosen(question, line)
                        if len(moves) == 1:
                            self._move(moves[0])
                            return True
                        question = WhichCell(self.game, [m for m in moves if isinstance(m, Place)])
                        pages = self._pages(question)
            except (NovaLunaError, OSError, ValueError) as error:
                pages = self._reply(question, f"Sorry: {error}.")

    def _read(self, question: Question, pages: list[Page]) -> str:
        """Shows the first page, and asks."""
        print(*[""] * self.is_typed, *pages[0], sep="\n")
        options = "Enter for more" if len(pages) > 1 else question.prompt
        try:
            line = input(f"{self.names[self.game.current_player]} ({options}, help)> ")
        except OSError:
            sys.stdout.flush()  # If the output is at fault, this raises again.
            raise EOFError from None
        # PowerShell starts what it pipes with a byte-order mark.
        return line.lstrip("\ufeff").strip()

    def _pages(self, question: Question, *remarks: str) -> list[Page]:
        """The question, in the room that the news above it and the remarks below it leave."""
        below = self._wrap(*map(printable, [*self.trouble, *remarks]))
        height = self.height - self.news.close(self.style.width) - len(below)
        return [page + below for page in question.pages(self.style, height)]

    def _reply(self, question: Question, *remarks: str) -> list[Page]:
        """On a screen, the question comes again, since the remarks would push its top off."""
        if self.is_typed:
            return self._pages(question, *remarks)
        return [list(map(printable, remarks))]

    def _aside(self, question: Question, pages: list[Page]) -> list[Page]:
        if self.is_typed:
            return pages + self._pages(question)
        return [[line for page in pages for line in page]]

    def _chosen(self, question: Question, line: str) -> list[Move]:
        """The moves that an answer leaves to choose from."""
        choices = question.choices()
        if line.isdecimal() and len(line) < 10 and 1 <= int(line) <= len(choices):
            return choices[int(line) - 1]
        tile = ""
        if isinstance(question, WhichCell) and "," in line and "@" not in line:
            tile = f"{question.moves[0].tile_id}@"
        try:
            return [parse_move(tile + line)]
        except FormatError:
            wanted = f"a number from 1 to {len(choices)}, a move such as {choices[0][0]}, or 'help'"
            raise FormatError(f"{checks.shown(line)} is not a choice; type {wanted}") from None

    def _undo(self) -> None:
        """Goes back to before the last move that a person made."""
        events = enumerate(self.game.events())
        by_people = [number for number, event in events if self.bots[event.player] is None]
        if not by_people:
            raise IllegalMoveError("there is no move of yours to undo")
        undone = [f"Took back {self.game.undo()}." for _ in self.game.history[by_people[-1] :]]
        self._autosave()
        self.news.tell(self._packed(undone))

    def _hints(self, question: Question) -> list[str]:
        if isinstance(self.adviser, Search):
            return hints.rated(question, self.adviser.rate(self.game))
        move = referee.ask(self.adviser, self.game, checks.seed_or_random(None), 0, "a hint")
        return [hints.plain(question, move)]

    def _log(self) -> list[str]:
        told = [event.describe(names=self.names) for event in self.game.events()]
        return self._wrap(*told or ["No move has been made."])

    def _help(self) -> list[str]:
        width = min(self.style.width, 80)
        words = (lines.wrap(does, width, f"  {word:13}") for word, does in WORDS.items())
        return [
            *lines.wrap(HOW_TO_MOVE, width),
            *(line for wrapped in words for line in wrapped),
            *lines.wrap(HOW_TO_READ, width),
        ]

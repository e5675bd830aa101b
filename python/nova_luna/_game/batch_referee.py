"""Asking bots for their moves in many games at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from nova_luna import _arrays as arrays
from nova_luna._engine import cancellation, rng, shapes
from nova_luna._engine.protocol import BatchEngine
from nova_luna._game import agents, faults, referee
from nova_luna._game.agents import Agent
from nova_luna._game.game import Game
from nova_luna._game.referee import Forfeit
from nova_luna._game.setup import Setup
from nova_luna._values import checks
from nova_luna._values.errors import SetupError

NO_ACTION = -1


@dataclass
class BatchReferee:
    """The referee of a batch's rows. The caller makes sure that no other thread uses the engine."""

    setup: Setup
    engine: BatchEngine
    #: The seed and the workers of the batches that bots are handed.
    seed: int = 0
    workers: int | None = None
    #: Names a row's game in an error message.
    where: Callable[[int], str] = "row {}".format
    #: How many moves each row had before the bots took over. Those moves drew no random bits.
    skipped: int = 0
    #: If given, a bot that fails in a row is added to that row's list, instead of raising.
    forfeits: Sequence[list[Forfeit]] | None = None
    #: In `play_to_end`, each row's seats that still have their own bot, and those of the stand-in.
    _playing: NDArray[np.uint8] = field(init=False)
    _replaced: NDArray[np.uint8] = field(init=False)

    def actions(self, agent: Agent) -> NDArray[np.int64]:
        """The bot's action in each row, or -1 in a finished one."""
        if (kind := agent.kind_on(self.setup.backend)) is None:
            return self._ask(agent, self._column("is_over") == 0)
        actions = np.empty(len(self.engine), np.int64)
        self.engine.bot_actions(kind, actions)
        return actions

    def play_for(self, agent: Agent, seats: NDArray[np.uint8]) -> None:
        """Lets a bot move in each row until it is another's turn. `seats` has a bit for each."""
        # The engine numbers its bots' moves by the whole history, so it cannot skip any.
        if (kind := agent.kind_on(self.setup.backend)) is not None and not self.skipped:
            self.engine.play_for(kind, seats)
            return
        while self._move(agent, seats):
            pass

    def play_to_end(self, seated: Sequence[Agent]) -> None:
        """Plays every row as `referee.play_to_end` would, but with few calls to batched bots."""
        stand_in = agents.resolve(referee.STAND_IN)
        #: Each bot, with a bit for each of its seats.
        bots: dict[int, tuple[Agent, int]] = {}
        for seat, agent in enumerate(seated):
            bots[id(agent.bot)] = agent, bots.get(id(agent.bot), (agent, 0))[1] | 1 << seat
        self._playing = np.full(len(self.engine), (1 << len(seated)) - 1, np.uint8)
        self._replaced = np.zeros(len(self.engine), np.uint8)
        while self._turns(self._playing | self._replaced).any():
            cancellation.check()
            if self._replaced.any():
                self.play_for(stand_in, self._replaced)
            for agent, seats in sorted(bots.values(), key=lambda bot: bot[0].ask_rows is not None):
                own = self._playing & np.uint8(seats)
                if agent.kind is not None:
                    self.play_for(agent, own)
                else:
                    self._move(agent, own)

    def _move(self, agent: Agent, seats: NDArray[np.uint8]) -> bool:
        """Makes one move in each row where one of these seats is to move, if there is any."""
        if not (turns := self._turns(seats)).any():
            return False
        self.engine.step_legal(self._ask(agent, turns), np.empty(len(turns), np.bool_))
        return True

    def _turns(self, seats: NDArray[np.uint8]) -> NDArray[np.bool_]:
        mover, is_over = self._column("current_player"), self._column("is_over")
        return np.asarray((seats >> mover & 1 == 1) & (is_over == 0))

    def _column(self, name: str) -> NDArray[Any]:
        setup = self.setup
        columns = shapes.empty_columns([name], len(self.engine), setup.num_players, len(setup.deck))
        self.engine.write_columns(0, columns)
        return cast(NDArray[Any], columns[name])

    def _ask(self, agent: Agent, which: NDArray[np.bool_]) -> NDArray[np.int64]:
        """The bot's legal actions in these rows, and -1 in the others."""
        actions, rows = np.full(len(which), NO_ACTION, np.int64), which.nonzero()[0]
        seeds, numbers = np.empty(len(which), np.uint64), self._column("num_moves") - self.skipped
        self.engine.seeds(seeds)
        if agent.ask_rows and len(rows):
            bits: Any = rng.bot_bits(seeds[rows], numbers[rows].astype(np.uint64))  # type: ignore[arg-type]
            actions[rows] = self.ask_together(agent, rows.tolist(), bits.tolist())
            return actions
        for row in rows.tolist():
            cancellation.check()
            engine = self.engine.row(row)[0]
            game = Game._of(self.setup.like(engine), engine)
            try:
                move = referee.ask(agent, game, int(seeds[row]), int(numbers[row]), self.where(row))
            except (Exception, SystemExit) as error:
                self._forfeit(row, error)
            else:
                actions[row] = cast(int, engine.encode(move._packed))
        return actions

    def ask_together(self, agent: Agent, rows: list[int], seeds: list[int]) -> NDArray[np.int64]:
        """A batched bot's legal actions in these rows, or -1 where it forfeits."""
        size = shapes.num_actions(len(self.setup.deck))
        determinized, masks = self.engine.take(rows), np.empty((len(rows), size), np.bool_)
        determinized.determinize(seeds)
        determinized.action_mask(masks)
        try:
            answer = self._call(agent, determinized, seeds, rows[0])
        except (Exception, SystemExit) as error:
            if len(rows) == 1 or not self._may_forfeit(error):
                self._forfeit(rows[0], error)
                return np.array([NO_ACTION])
        else:
            actions = arrays.as_int64(answer).copy()
            nearest = actions.clip(0, size - 1)
            is_legal = masks[np.arange(len(rows)), nearest] & (nearest == actions)
            for index in np.flatnonzero(~is_legal):
                who, action = self._culprit(agent, rows[index]), checks.shown(int(answer[index]))
                message = f"{who} played action {action}, which is illegal"
                self._forfeit(rows[index], referee.illegal_move(message))
                actions[index] = NO_ACTION
            return actions
        # One game may have tripped the bot up, and the others should not be forfeited with it.
        halves = slice(len(rows) // 2), slice(len(rows) // 2, None)
        return np.concatenate([self.ask_together(agent, rows[h], seeds[h]) for h in halves])

    def _call(self, agent: Agent, engine: BatchEngine, seeds: list[int], row: int) -> NDArray[Any]:
        """The bot's answer, as an integer for each seed. Errors name the first game, in `row`."""
        assert agent.ask_rows
        asked, wide = f"asked for a batch of {len(seeds)}", np.array(seeds, np.uint64)
        try:
            answer = agent.ask_rows(self.setup, engine, self.seed, self.workers, wide)
        except (Exception, SystemExit) as error:
            faults.raised_by(error, f"raised by {self._culprit(agent, row)}, {asked}")
            raise
        try:
            return arrays.integers("its actions", answer, len(seeds))
        except (SetupError, TypeError) as error:
            raise referee.illegal_move(f"{self._culprit(agent, row)}, {asked}: {error}") from None

    def _culprit(self, agent: Agent, row: int) -> str:
        return referee.culprit(agent, self.engine.row(row)[0], self.where(row))

    def _may_forfeit(self, error: BaseException) -> bool:
        return self.forfeits is not None and faults.is_bots_fault(error)

    def _forfeit(self, row: int, error: BaseException) -> None:
        """Hands the mover's seat to the stand-in, or raises the error if that is not allowed."""
        if self.forfeits is None or not self._may_forfeit(error):
            raise error
        forfeit = Forfeit.of(error, self.engine.row(row)[0])
        self.forfeits[row].append(forfeit)
        self._playing[row] ^= 1 << forfeit.seat
        self._replaced[row] |= 1 << forfeit.seat
        if len(self.forfeits[row]) == self.setup.num_players - 1:
            self._playing[row] = self._replaced[row] = 0

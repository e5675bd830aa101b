"""Who plays each seat of a saved game, and what to call them.

Like the web board, the command stores this in ``metadata["kinds"]``: for each seat, "person" or the
name of a bot.
"""

from collections.abc import Sequence

from nova_luna import FormatError, Game, SetupError
from nova_luna._game import agents
from nova_luna._values import checks

#: What a person's seat is called on the command line, and in a file.
HUMAN, PERSON = "human", "person"


def stored(game: Game) -> list[str] | None:
    """The kinds in a saved game, if it has a valid list of them."""
    kinds = _field(game)
    if not isinstance(kinds, list) or list(map(type, kinds)) != [str] * game.num_players:
        return None
    return [PERSON if kind == HUMAN else kind for kind in kinds]


def trusted(game: Game) -> list[str] | None:
    """The stored kinds, provided that playing them imports no module and starts no program."""
    if _field(game) is None:
        return None
    kinds = stored(game)
    if kinds is None or not all(map(is_built_in, kinds)):
        raise FormatError(
            "a saved game can only bring back people and built-in bots, but its seats are "
            f"{checks.shown(_field(game))}; name the seats again on the command line"
        )
    return [kind if kind == PERSON else agents.resolve(kind).name for kind in kinds]


def is_built_in(kind: str) -> bool:
    """Whether a kind is a person or a built-in bot. Asking never runs any of the user's code."""
    try:
        return kind == PERSON or agents.resolve(kind).kind is not None
    except SetupError:
        return False


def store(game: Game, kinds: list[str]) -> None:
    """Record the kinds. A seat that was named after its old kind is named after its new one."""
    old, names = stored(game) or kinds, default_names(kinds)
    for seat, name in enumerate(game._names_to_show() or ()):
        # The board writes "Level 2" for level-2.
        is_default = _plain(name) == _plain(default_names(old)[seat])
        if old[seat] == kinds[seat] or not is_default:
            names[seat] = name
    game.metadata |= {"names": names, "kinds": kinds}
    game._unknown = {key: value for key, value in game._unknown.items() if key != "seats"}


def name_players(game: Game) -> Game:
    """If a game has kinds but no names, name the players after their kinds."""
    if kinds := stored(game):
        game.metadata.setdefault("names", default_names(kinds))
    return game


def default_names(kinds: Sequence[str]) -> list[str]:
    names = []
    for seat, kind in enumerate(kinds):
        number = kinds[: seat + 1].count(kind)
        if kind == PERSON:
            names.append(f"Human {number}" if kinds.count(PERSON) > 1 else "Human")
        else:
            names.append(f"{kind}#{number}" if number > 1 else kind)
    return names


def _field(game: Game) -> object:
    # Files from releases before 0.3.0 have a top-level "seats" instead, with "human" for a person.
    return game.metadata.get("kinds", game._unknown.get("seats"))


def _plain(name: str) -> str:
    return name.lower().replace("-", " ")

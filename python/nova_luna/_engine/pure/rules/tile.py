"""Tiles, with their tasks packed."""

from typing import NamedTuple, Self

from nova_luna._engine.pure.rules import tasks
from nova_luna._values import tiles as values


class Tile(NamedTuple):
    id: int
    color: int
    cost: int
    dots: int

    @classmethod
    def new(cls, tile: values.Tile) -> Self:
        return cls(tile.id, int(tile.color), tile.cost, tasks.of_tasks([*map(tuple, tile.tasks)]))

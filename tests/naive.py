"""Chains, support and tasks, computed by flood fill. This shares no code with either backend."""


def around(x, y):
    return [(x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)]


def chain(cells, start):
    found, stack = {start}, [start]
    while stack:
        for cell in around(*stack.pop()):
            if cell in cells and cell not in found and cells[cell].color == cells[start].color:
                found.add(cell)
                stack.append(cell)
    return found


def support(cells, at):
    touching = set().union(*(chain(cells, cell) for cell in around(*at) if cell in cells)) - {at}
    return tuple(sum(cells[cell].color == color for cell in touching) for color in range(4))


def completed(cells):
    supports = {at: support(cells, at) for at, tile in cells.items() if tile.tasks}
    return sorted(
        (tile.id, index)
        for at, tile in cells.items()
        for index, task in enumerate(tile.tasks)
        if all(has >= dots for has, dots in zip(supports[at], task, strict=True))
    )


def free_cells(cells):
    free = {cell for at in cells for cell in around(*at)} - set(cells)
    return sorted(free, key=lambda cell: cell[::-1]) or [(0, 0)]


def tasks(cells):
    """Tile, index, cell, missing dots, completed and blocked, by tile id and index."""
    free, found = set(free_cells(cells)), []
    for at, tile in sorted(cells.items(), key=lambda pair: pair[1].id):
        beside = {c for cell in around(*at) if cell in cells for c in chain(cells, cell)}
        can_rise = [
            any(
                free & set(around(*c))
                for c in [at, *(c for c in beside if cells[c].color == color)]
            )
            for color in range(4)
        ]
        for index, task in enumerate(tile.tasks):
            missing = tuple(
                max(0, dots - has) for dots, has in zip(task, support(cells, at), strict=True)
            )
            blocked = any(dots and not rises for dots, rises in zip(missing, can_rise, strict=True))
            found.append((tile, index, at, missing, not any(missing), blocked))
    return found

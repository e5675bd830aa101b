"""Chains, support and tasks by plain flood fill. It shares no code with either backend."""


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

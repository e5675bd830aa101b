"""The random number generator behind every shuffle, and the streams derived from a game's seed."""

MASK = 2**64 - 1
STEP = 0x9E3779B97F4A7C15
BOT_STREAM = 0xB075B075B075B075
DETERMINIZATION_STREAM = 0x6E556E556E556E55


def output(seed: int, index: int) -> int:
    """Return output number `index`, counting from 0, of SplitMix64 seeded with `seed`."""
    z = (seed + ((index + 1) * STEP & MASK)) & MASK
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
    z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
    return z ^ z >> 31


def below(bits: int, bound: int) -> int:
    """Scale 64 random bits to a number from 0 to `bound - 1`."""
    return bits * bound >> 64


def shuffle(items: list[int], seed: int) -> list[int]:
    items = items.copy()
    for draw, i in enumerate(range(len(items) - 1, 0, -1)):
        j = below(output(seed, draw), i + 1)
        items[i], items[j] = items[j], items[i]
    return items


def bot_seed(seed: int, move_number: int) -> int:
    """Return a bot's seed for one move. Each move has its own, so bots never affect each other."""
    return output(seed ^ BOT_STREAM, move_number)


def bot_bits(seed: int, move_number: int) -> int:
    """Return the random bits that a built-in bot uses for one move of the game with this seed."""
    return output(bot_seed(seed, move_number), 0)


def determinization_seed(seed: int, move_number: int) -> int:
    """Return the seed of the determinized pile that a user's bot sees on one move."""
    return output(seed ^ DETERMINIZATION_STREAM, move_number)

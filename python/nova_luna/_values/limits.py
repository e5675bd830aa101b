"""The limits that arguments are checked against."""

MAX_PLAYERS = 4
MAX_DISCS = 99
MAX_TILES = 128
MAX_ID = 9999
MAX_COST = 99
MAX_TASKS = 3
MAX_DOTS = 4
#: No game has more moves than this.
MAX_MOVES = 255
SLOTS = 12

#: The most games in a simulation: when it keeps only results, and when it keeps moves or owners.
MAX_GAMES, MAX_RECORDED_GAMES = 1_000_000_000, 20_000_000
MAX_GAME_NUMBER = 2**63 - 1
MAX_BOTS, MAX_MATCH_GAMES = 100, 100_000_000
MAX_BATCH = 1_000_000

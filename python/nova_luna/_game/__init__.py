"""Games, positions and displays, and the referee that asks bots for their moves."""

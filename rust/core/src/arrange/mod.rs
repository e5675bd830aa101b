//! The display that completes the most tasks with a given set of tiles.

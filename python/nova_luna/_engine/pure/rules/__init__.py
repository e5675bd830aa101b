"""The rules. The Rust core has a matching folder, with the same files and functions."""

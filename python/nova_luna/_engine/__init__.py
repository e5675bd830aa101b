"""The interface that both backends implement, and the code that selects a backend."""

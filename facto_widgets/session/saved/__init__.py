"""The ``.facto`` file: a table and every choice, safe to open whoever wrote it."""

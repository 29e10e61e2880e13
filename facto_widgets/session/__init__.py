"""An exploration as a value: its state, the edits that change it, undo, and the saved file."""

"""The explorer: one state, and the views and controls that observe it."""

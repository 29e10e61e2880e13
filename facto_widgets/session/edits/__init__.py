"""Edits: pure functions from the state to new settings."""

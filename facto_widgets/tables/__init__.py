"""Where users' tables come in: reading, column kinds, checks and recoding."""

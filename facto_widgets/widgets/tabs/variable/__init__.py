"""Recoding one variable: its kind, its classes, its categories."""

"""Scenes, which say what to draw as data, and their Matplotlib drawing."""

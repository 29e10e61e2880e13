"""Scenes drawn with Matplotlib, fit for a paper."""

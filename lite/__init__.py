"""Builds the course as a JupyterLite site: static files that run Python in the browser."""

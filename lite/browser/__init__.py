"""Python that runs in Pyodide, and not on the machine that builds the site."""

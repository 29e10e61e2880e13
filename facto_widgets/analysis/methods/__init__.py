"""One short file for each method. A method only chooses codings and weights."""

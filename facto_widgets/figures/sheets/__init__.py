"""Tables as data: what the explorer pages through, and what a report prints."""

"""From a table and a specification to an `Analysis`."""

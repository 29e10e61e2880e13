"""Arrays in, arrays out: the decomposition that every method shares, and Ward's tree."""

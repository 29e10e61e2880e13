"""Help in reading an analysis: descriptions, classes, findings and resampling."""

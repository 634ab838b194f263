"""The kinds of maze file. Each reader gives a `Sketch`."""

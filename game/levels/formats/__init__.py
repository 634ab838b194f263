"""Readers for the formats of maze file. `detection` picks the reader, and each gives a `ParsedMaze`."""

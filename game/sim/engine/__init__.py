"""Machinery with no rule of the game in it: compiling, random streams, state and history."""

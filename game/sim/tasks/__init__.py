"""Tasks: finite Markov decision processes (MDPs) that are not drawn as grids."""

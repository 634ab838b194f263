"""This package reads solutions to a level's challenge, and judges them."""

"""Draws the cards around a level that is scored."""

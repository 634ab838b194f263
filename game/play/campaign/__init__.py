"""Plays the scored levels, and keeps the player's progress."""

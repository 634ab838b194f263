"""The window, its keys and mouse, and opening, keeping and saving what is played in it."""

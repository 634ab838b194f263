"""Draws the hex world, its critters and their panels."""

"""Draws the grid, its robot and their panels."""

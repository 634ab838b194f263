"""Draws a task: its Q table, and its own picture or a diagram of its transitions."""

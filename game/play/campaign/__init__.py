"""The player's progress, and tips for a first visit."""

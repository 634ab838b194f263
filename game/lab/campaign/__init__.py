"""Solutions to a level's challenge, and how they are judged."""

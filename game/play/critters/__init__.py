"""Playing a world: watching the critters, and painting."""

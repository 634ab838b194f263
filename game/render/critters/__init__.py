"""The hex world and its critters, and their panels."""

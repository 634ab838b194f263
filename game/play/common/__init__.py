"""What playing a maze and playing a world have in common."""

"""The maze and its robot, and their panels."""

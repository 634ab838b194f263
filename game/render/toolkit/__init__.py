"""Provides what every screen is drawn with: the pen, text, widgets, charts and the camera."""

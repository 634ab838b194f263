"""The real window, on a run that the user's own Gymnasium loop drives."""

"""A user's own learner. Only the command line and the Python API lead here: no level or save can."""

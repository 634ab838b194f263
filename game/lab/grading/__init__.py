"""Grading. A student's learner plays several cases while its values are recorded, and the recordings are then checked.

Each update is checked from the student's own values just before it, so rounding errors do not add up, and the window
can replay the run in which something went wrong.
"""

"""Grading. A student's learner plays several cases while a spy notes its numbers, and the notes are then checked.

Each step is checked from the student's own numbers just before it, so rounding errors do not add up, and the window
can replay the very run in which something went wrong.
"""

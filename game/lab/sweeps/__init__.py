"""Sweeps run every combination of some settings and seeds.

`plan` lists the runs, `workers` does them, `results` stores their rows, and `outcomes` summarises them.
"""

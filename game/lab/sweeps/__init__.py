"""Every combination of some settings and seeds: `plan` lists the runs, `workers` does them, `results` keeps their
rows, and `outcomes` sums them up."""

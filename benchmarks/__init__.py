"""Discrim beside its peers. `python run.py benchmarks` prints the tables in docs/benchmarks.md."""

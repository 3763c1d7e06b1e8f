"""Simulated students, whose arithmetic is written apart from the product's.

`pencil` rounds, slips and writes; `lines` and `models` have one solution for each kind; `measures` marks whole classes.
"""

from simulated import lines, models  # noqa: F401

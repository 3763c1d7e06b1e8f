"""Exact values, rounding, and formulas that can be evaluated and printed."""

"""Worksheets, keys, feedback and reports, rendered from templates."""

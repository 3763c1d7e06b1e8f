"""Least-squares exercises: generated, printed and marked."""

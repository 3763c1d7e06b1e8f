"""Typed text to a number, a line or a choice, with the precision that was typed."""

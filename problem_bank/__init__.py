"""Wording, stories and ready specs, installed as grader.problem_bank."""

"""The slope alone: the method of `line`, with other parts asked in its bank file."""

from grader.problems.kinds import line

KIND = line.KIND

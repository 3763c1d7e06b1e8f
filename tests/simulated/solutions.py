"""Each kind's solution, as textbooks teach it, is a function under @solves."""

from simulated.pencil import Pencil, Stuck

SOLUTIONS = {}


def solves(*kinds):
    def register(solution):
        SOLUTIONS.update(dict.fromkeys(kinds, solution))
        return solution

    return register


def attempt(problem, precision, **student):
    """A finished Pencil, or None if the student could not finish: attempt(problem, "3sf").answers()."""
    pencil = Pencil(problem, precision, **student)
    try:
        SOLUTIONS[problem.kind](pencil, **pencil.data)
    except Stuck, ZeroDivisionError:
        return None
    return pencil


def routes(problem, precision, start=()):
    """Every route through a problem that begins with `start`."""
    forks = list(attempt(problem, precision, route=start).ways)
    if len(forks) == len(start):
        return [start]
    return [route for option in range(len(forks[len(start)])) for route in routes(problem, precision, (*start, option))]

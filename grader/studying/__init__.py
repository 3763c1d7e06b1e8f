"""A student's pages, as plain functions from posted fields to a Page. They need no server, Django or sympy."""

"""Page templates, installed as grader.templates."""

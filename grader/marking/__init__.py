"""A problem and typed answers to verdicts. Pure: no files and no pages."""

"""The use cases that the command line and the site share."""

"""Question packages and gradebooks for learning management systems."""

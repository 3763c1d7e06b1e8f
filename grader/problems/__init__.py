"""What a problem is, the kinds of problem, and the bank that words them."""

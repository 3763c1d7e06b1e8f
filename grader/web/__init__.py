"""The site and its LTI 1.3 tool. The only package that knows Django."""

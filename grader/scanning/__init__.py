"""Reads scanned and photographed worksheets. Reading needs the extra `scan`; `checking` does not."""

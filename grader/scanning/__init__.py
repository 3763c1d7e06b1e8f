"""Reads scanned and photographed worksheets. All but `cuttings` needs the extra `scan`."""

"""The sections of RESULTS.md, built from run records alone."""

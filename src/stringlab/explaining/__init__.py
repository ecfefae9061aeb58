"""Explain a failing case: its trace, and the lines at fault. Uses only the standard library."""

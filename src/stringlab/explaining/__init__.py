"""A failing call: its trace, and the lines at fault. Uses only the standard library."""

"""Show a failing case step by step, and say what its run shows."""

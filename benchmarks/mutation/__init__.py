"""How many automatic mutants of correct solutions the grader catches."""

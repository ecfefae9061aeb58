"""What can be told from a learner's file without running it.

Start at `outline`, the parsed file that all the checks read. `rules` checks the course's rules,
`style` its style guide, and `attempts` finds the function that answers each problem.
"""

"""Run a learner's code in a child process that is given inputs and never an expected answer."""

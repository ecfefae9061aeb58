"""The homework as a static site, which runs this same grader in the learner's browser."""

"""Record a case line by line, beside the learner's code and without changing its run."""

"""What can be told from a learner's file without running it."""

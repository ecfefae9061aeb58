"""Run a course's tests with their own runner, and give one result for each."""

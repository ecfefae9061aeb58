"""For an assignment's author: a file to start from, the solved file, and a test of its fitness."""

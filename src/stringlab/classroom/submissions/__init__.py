"""Find who handed in which file, in a folder, a zip or a learning platform's download."""

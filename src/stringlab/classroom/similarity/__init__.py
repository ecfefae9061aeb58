"""Find solutions that differ only in names, comments, layout and at most one statement."""

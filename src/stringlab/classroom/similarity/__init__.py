"""Find solutions that differ only in names, comments and layout."""

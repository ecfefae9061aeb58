"""Small helpers that every layer may use: plain data, text, files, errors and locks."""

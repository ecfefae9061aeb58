"""Look for a few small edits that make a program right. Start reading at searching.py."""

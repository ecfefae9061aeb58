"""The results folder: what it stores, how a later run updates it, and the files written to it."""

"""Plain words for what went wrong. Each says only what the code or its answers bear out.

choice.py picks the hint.
"""

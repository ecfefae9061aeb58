"""Answers to the bonus problems as a TA would hand them out: loops, conditions and helpers.

They hold within what the handout lets a learner assume. `solutions/` has the fast, general ones.
"""

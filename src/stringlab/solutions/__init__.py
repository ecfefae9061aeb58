"""The model answers, one module a problem, written under the course's rules.

They trust their input; the functions of `stringlab` check it first.
"""

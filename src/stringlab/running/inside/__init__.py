"""The code that runs beside a learner's. It is given cases, and never their answers.

These modules import the functions that they use by name, since the learner's code may later rebind
a module's attributes. Every file that is graded waits for them to load, so they import little.
"""

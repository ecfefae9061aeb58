"""What every layer may use: values and their printer, the kinds of case, text, files and errors.

The learner's process loads some of these modules too, so they import little.
"""

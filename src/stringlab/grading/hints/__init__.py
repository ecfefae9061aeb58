"""Plain words for what went wrong. Each says only what the code or its answers bear out.

choice.py picks the hint, from those of the other modules: on_errors.py for an exception, hangs.py
for a call that does not end, and in_code.py and in_answers.py for a wrong answer.
"""

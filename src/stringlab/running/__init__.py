"""Run a learner's code, and observe what it does. It is given cases, and never their answers.

A `Runner` (runner.py) sends typed requests (protocol.py) through a `Backend` (backend.py) to an
`Executor` (inside/), which runs beside the learner's code. The backend is a child process
(process.py), or the browser's worker.
"""

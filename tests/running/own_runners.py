"""Run as a program, in a course's folder: print each test's verdict under its own runner."""

import contextlib
import doctest
import importlib
import io
import json
import sys
import unittest
from pathlib import Path


def by_unittest():
    suites = unittest.defaultTestLoader.loadTestsFromName("with_unittest")
    names = [test.id().partition(".")[2] for suite in suites for test in suite]
    result = unittest.TestResult()
    result.buffer = True
    suites.run(result)
    failed = [test for test, _ in result.errors + result.failures] + result.unexpectedSuccesses
    ids = [getattr(test, "test_case", test).id() for test in failed]
    skipped = [test.id() for test, _ in result.skipped]
    for name in names:
        class_error = f"setUpClass (with_unittest.{name.partition('.')[0]})"
        if f"with_unittest.{name}" not in skipped:
            yield name, f"with_unittest.{name}" not in ids and class_error not in ids


def by_pytest():
    import pytest

    passed = {}

    class Plugin:
        def pytest_runtest_logreport(self, report):
            name = ".".join(report.nodeid.partition("[")[0].split("::")[1:])
            if report.failed or (report.when == "call" and not isinstance(report.longrepr, tuple)):
                passed[name] = passed.get(name, True) and not report.failed

    pytest.main(["-q", "--tb=no", "-p", "no:cacheprovider", "with_pytest.py"], [Plugin()])
    return passed.items()


def by_doctest():
    runner = doctest.DocTestRunner(verbose=False)
    for test in doctest.DocTestFinder().find(importlib.import_module("shop")):
        if test.examples:
            yield test.name.removeprefix("shop."), not runner.run(test).failed


def by_gradescope():
    from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

    results = io.StringIO()
    suite = unittest.defaultTestLoader.loadTestsFromName("with_gradescope")
    JSONTestRunner(stream=results, visibility="visible").run(suite)
    return json.loads(results.getvalue()).items()


if __name__ == "__main__":
    sys.path[0] = str(Path.cwd())
    with contextlib.redirect_stdout(io.StringIO()):
        verdicts = dict(globals()[f"by_{sys.argv[1]}"]())
    print(json.dumps(verdicts))

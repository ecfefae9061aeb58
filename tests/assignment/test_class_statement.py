from stringlab.assignment import Problem, Script
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.assignment.statement import problem_statement


class Account:
    """A bank account."""

    def withdraw(self, amount, fee=0):
        """Take the amount out, and return
        whether there was enough.

        It is done by a trick that learners must find.
        """
        return amount < 5

    def undocumented(self):
        pass

    def _private(self):
        """Not for learners."""


def statement_of(**options):
    problem = Problem(Account, 1, examples=[Script("Account().withdraw(1)")], **options)
    return problem_statement(problem, LoadedAssignment("Bank", "bank.py", [problem]))


def test_a_class_statement_says_what_each_method_does():
    methods = "- `withdraw(self, amount, fee=0)`: Take the amount out, and return whether there was"
    wanted = f"A bank account.\n\nIt has these methods:\n\n{methods} enough.\n\nExample"
    assert wanted in statement_of()


def test_an_authors_own_statement_is_left_as_it_is():
    assert "withdraw(self" not in statement_of(statement="Write the class.")


def test_the_examples_come_before_the_small_print():
    text = statement_of()
    assert text.index(">>> Account()") < text.index("right but slow")

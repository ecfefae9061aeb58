"""Model-written exercises for the fault finder's benchmark."""

from stringlab.assignment import Assignment, Input, Problem


def score_report():
    """Write a program that reads scores (0 to 100), one a line, until -1 is typed.

    It then prints two lines, such as `Lowest: 60` and `Average: 72.5`, with the average rounded
    to one decimal place. If there were no scores, it prints only `No scores`.
    """
    total = count = 0
    lowest = 100
    score = int(input("Score: "))
    while score != -1:
        total += score
        count += 1
        lowest = min(lowest, score)
        score = int(input("Score: "))
    if count == 0:
        print("No scores")
    else:
        print("Lowest:", lowest)
        print("Average:", round(total / count, 1))


assignment = Assignment(
    title="Score report",
    file="report.py",
    problems=[
        Problem(
            score_report,
            1,
            examples=[
                Input("60\n85\n-1\n"),
                Input("-1\n"),
                Input("100\n-1\n"),
                Input("90\n70\n82\n-1\n"),
                Input("50\n0\n75\n-1\n"),
                Input("88\n92\n79\n41\n-1\n"),
            ],
        ),
    ],
)

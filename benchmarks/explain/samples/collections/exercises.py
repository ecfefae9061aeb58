"""Model-written exercises for the fault finder's benchmark."""

from stringlab.assignment import Assignment, Problem


def last_index(items, target):
    """Return the index of the last occurrence of target in items, or -1 if it is not there."""
    for i in range(len(items) - 1, -1, -1):
        if items[i] == target:
            return i
    return -1


def second_largest(numbers):
    """Return the second largest distinct number in the list, or None if there is none.

    For [4, 9, 9, 2] this is 4. The numbers may be negative.
    """
    first = second = None
    for number in numbers:
        if first is None or number > first:
            first, second = number, first
        elif number != first and (second is None or number > second):
            second = number
    return second


def above_average(numbers):
    """Return a list of the numbers that are strictly above the average, in their order.

    An empty list gives an empty list.
    """
    if not numbers:
        return []
    average = sum(numbers) / len(numbers)
    return [number for number in numbers if number > average]


def remove_all(items, value):
    """Remove every occurrence of value from items, and return how many were removed.

    Change the list itself. The other items keep their order.
    """
    removed = 0
    while value in items:
        items.remove(value)
        removed += 1
    return removed


def without_duplicates(items):
    """Return a new list with only the first occurrence of each item, in their order.

    Do not change the list that you are given.
    """
    result = []
    for item in items:
        if item not in result:
            result.append(item)
    return result


def sort_numbers(numbers):
    """Return a list of the numbers from smallest to largest. Do not use sort or sorted."""
    result = list(numbers)
    for i in range(len(result)):
        smallest = i
        for j in range(i + 1, len(result)):
            if result[j] < result[smallest]:
                smallest = j
        result[i], result[smallest] = result[smallest], result[i]
    return result


def merge_sorted(first, second):
    """Both lists are in ascending order. Return one ascending list of all their items.

    Keep duplicates. Do not use sort or sorted.
    """
    merged = []
    i = j = 0
    while i < len(first) and j < len(second):
        if first[i] <= second[j]:
            merged.append(first[i])
            i += 1
        else:
            merged.append(second[j])
            j += 1
    return merged + first[i:] + second[j:]


def word_counts(text):
    """Return a dict from each word of text, in lower case, to how often it occurs.

    Words are separated by one or more spaces. There is no punctuation.
    """
    counts = {}
    for word in text.lower().split():
        counts[word] = counts.get(word, 0) + 1
    return counts


def most_common(numbers):
    """Return the number that occurs most often in a non-empty list; in a tie, the smallest."""
    counts = {}
    for number in numbers:
        counts[number] = counts.get(number, 0) + 1
    highest = max(counts.values())
    return min(number for number in counts if counts[number] == highest)


def group_by_length(words):
    """Return a dict from each word length to the list of words of that length.

    Keep the words in their order, with repeats. Only lengths that occur are keys.
    """
    groups = {}
    for word in words:
        if len(word) not in groups:
            groups[len(word)] = []
        groups[len(word)].append(word)
    return groups


def best_student(records):
    """Each record is a tuple (name, marks), where marks is a non-empty list of numbers.

    Return the tuple (name, average) of the student with the highest average, the first such
    student in a tie. Do not round. Return None if there are no records.
    """
    best = None
    for name, marks in records:
        average = sum(marks) / len(marks)
        if best is None or average > best[1]:
            best = (name, average)
    return best


def combine_stock(shop, delivery):
    """Both dicts map products to amounts. Return a dict with the total of every product."""
    total = dict(shop)
    for product, amount in delivery.items():
        total[product] = total.get(product, 0) + amount
    return total


def column_sums(grid):
    """Return a list with the sum of each column of grid.

    The grid is a list of equally long rows, with at least one row and one column.
    """
    sums = [0] * len(grid[0])
    for row in grid:
        for col in range(len(row)):
            sums[col] += row[col]
    return sums


def count_neighbours(grid, row, col):
    """Return how many of the up to eight cells around grid[row][col] hold a 1.

    The grid is a rectangular list of lists of 0 and 1. The cell itself does not count, and the
    edges do not wrap around.
    """
    count = 0
    for r in range(max(0, row - 1), min(len(grid), row + 2)):
        for c in range(max(0, col - 1), min(len(grid[0]), col + 2)):
            if (r, c) != (row, col):
                count += grid[r][c]
    return count


def some_numbers(rng, low, high, shortest=0, longest=8):
    return [rng.randint(low, high) for _ in range(rng.randint(shortest, longest))]


def lists_and_values(rng):
    for _ in range(100):
        yield some_numbers(rng, 0, 5), rng.randint(0, 5)


def signed_lists(rng):
    for _ in range(150):
        yield (some_numbers(rng, -9, 12),)


def score_lists(rng):
    for _ in range(60):
        yield (some_numbers(rng, -5, 20),)


def repetitive_lists(rng):
    for _ in range(80):
        yield (some_numbers(rng, 0, 6, 1, 10),)


def sorted_pairs(rng):
    for _ in range(120):
        yield sorted(some_numbers(rng, 0, 15, 0, 6)), sorted(some_numbers(rng, 0, 15, 0, 6))


def grids_and_cells(rng):
    for _ in range(200):
        rows, cols = rng.randint(1, 5), rng.randint(1, 5)
        grid = [[rng.randint(0, 1) for _ in range(cols)] for _ in range(rows)]
        yield grid, rng.randrange(rows), rng.randrange(cols)


def both_sorted(first, second):
    return first == sorted(first) and second == sorted(second)


def cell_in_grid(grid, row, col):
    return (
        0 <= row < len(grid)
        and 0 <= col < len(grid[0])
        and all(len(line) == len(grid[0]) and set(line) <= {0, 1} for line in grid)
    )


assignment = Assignment(
    title="Lists, tuples and dicts",
    file="collections_lab.py",
    problems=[
        Problem(last_index, 1, examples=[([3, 1, 3, 2], 3), ([1, 2], 5)], cases=lists_and_values),
        Problem(second_largest, 1, examples=[([4, 9, 9, 2],), ([5, 5],)], cases=signed_lists,
                valid=lambda numbers: True),
        Problem(above_average, 1, examples=[([1, 2, 3, 4, 5],), ([],)], cases=score_lists),
        Problem(remove_all, 1, examples=[([1, 2, 2, 3, 2], 2)], cases=lists_and_values,
                effects=["arguments"], valid=lambda items, value: True),
        Problem(without_duplicates, 1, examples=[([3, 1, 3, 2, 1],), ([],)],
                cases=repetitive_lists, effects=["arguments"]),
        Problem(sort_numbers, 1, examples=[([3, 1, 2],)], cases=signed_lists),
        Problem(merge_sorted, 1, examples=[([1, 4, 6], [2, 4, 9])], cases=sorted_pairs,
                valid=both_sorted),
        Problem(word_counts, 1, examples=[
            ("the cat and the hat",), ("hello",), ("",), ("Go go GO",), ("one  two   one",),
            ("It is what it is",), ("a cat is a pet",),
        ]),
        Problem(most_common, 1, examples=[([1, 3, 3, 2],), ([5, 2, 5, 2],)],
                cases=repetitive_lists, valid=lambda numbers: len(numbers) > 0),
        Problem(group_by_length, 1, examples=[
            (["a", "to", "be", "cat"],), ([],), (["python"],), (["sun", "moon", "sky", "star"],),
            (["no", "yes", "no"],),
        ]),
        Problem(best_student, 1, examples=[
            ([("Ann", [70, 80]), ("Bo", [90, 85]), ("Cy", [60, 65])],),
            ([("Dee", [55])],),
            ([],),
            ([("Eli", [80, 60]), ("Fay", [70, 70])],),
            ([("Gus", [50, 60, 70]), ("Hal", [95])],),
            ([("Ida", [0, 0])],),
            ([("Jo", [90, 91, 93]), ("Kit", [100, 40]), ("Lu", [75, 80])],),
        ]),
        Problem(combine_stock, 1, examples=[
            ({"apple": 3, "pear": 2}, {"apple": 4, "plum": 1}),
            ({}, {}),
            ({"tea": 5}, {}),
            ({}, {"rice": 2, "oil": 6}),
            ({"egg": 6, "jam": 1}, {"jam": 1, "egg": 12}),
            ({"nut": 0}, {"fig": 4}),
        ]),
        Problem(column_sums, 1, examples=[
            ([[1, 2], [3, 4]],), ([[1, 2, 3], [4, 5, 6]],), ([[7]],), ([[1], [2], [3]],),
            ([[5, -1, 0, 2]],), ([[2, 2, 1], [0, 3, 3], [4, 1, 4]],),
        ]),
        Problem(count_neighbours, 1, examples=[([[1, 0, 1], [0, 1, 0], [1, 1, 0]], 1, 1)],
                cases=grids_and_cells, valid=cell_in_grid),
    ],
)

# A sample submission: each function has one slip.


def is_leap_year(year):
    return year % 4 == 0


def running_means(values):
    means = ()
    for i in range(1, len(values) + 1):
        means += (sum(values[:i]) / i,)
    return means


def second_largest(values):
    if len(values) < 2:
        return None
    rest = values[:]
    rest.remove(max(rest))
    return max(rest)

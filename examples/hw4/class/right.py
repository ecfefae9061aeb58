# A sample submission: right, and unlike the models.


def is_leap_year(year):
    return year % 400 == 0 or (year % 4 == 0 and year % 100 != 0)


def running_means(values):
    return [sum(v / (i + 1) for v in values[:i + 1]) for i in range(len(values))]


def second_largest(values):
    rest = [value for value in values if value != max(values)]
    return max(rest) if rest else None


def divisors(n):
    return [d for d in range(n, 0, -1) if n % d == 0]

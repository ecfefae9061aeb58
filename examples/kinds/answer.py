# A sample with one mistake in each problem.
def remove_first(items, value, *, strict=False):
    if value in items:
        items = [item for item in items if item != value]
        print("removed")
    elif strict:
        raise ValueError("missing")


class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        return self.items.pop(0)

    def __len__(self):
        return len(self.items)


def digit_sum(n):
    return sum(int(digit) for digit in str(n))


def is_word(text):
    return text in open("words.txt").read()


if __name__ == "__main__":
    total = 1
    for _ in range(int(input("Count: "))):
        total += int(input())
    print("Total:", total)

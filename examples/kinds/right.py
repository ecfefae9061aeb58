# A sample with every problem right.
def remove_first(items, value, *, strict=False):
    if value in items:
        del items[items.index(value)]
        print("removed")
    elif strict:
        raise ValueError("missing")


class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        return self.items.pop()

    def __len__(self):
        return len(self.items)


def digit_sum(n):
    if n == 0:
        return 0
    return n % 10 + digit_sum(n // 10)


def is_word(text):
    return text in open("words.txt").read().splitlines()


if __name__ == "__main__":
    total = 0
    for _ in range(int(input("Count: "))):
        total += int(input())
    print("Total:", total)

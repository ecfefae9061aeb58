# A sample submission with a common mistake in each of two bonus problems.


def topLevelFunctionNames(code):
    names = ''
    for line in code.splitlines():
        if line.startswith('def '):
            name = line[len('def '):line.find('(')]
            if '.' + name + '.' not in names + '.':
                names += '.' + name
    return names[1:]


def funDecode1(msg):
    result = ''
    for c in msg:
        result += chr(ord(c) - 1) if c.islower() else c
    return result

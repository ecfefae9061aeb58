# A sample submission whose decoder is right, but stores a list.


def funDecode3(msg):
    if msg == '':
        return ''
    steps = msg.split(',')
    result, total = '', 0
    for step in steps:
        total += int(step)
        result += chr(total)
    return result

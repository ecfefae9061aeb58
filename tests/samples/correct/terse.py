"""Sample submission: compact, with generator expressions and arithmetic."""
from string import ascii_letters, ascii_lowercase, digits

def say(n, kind):
    return f"{n} {kind} match{'es' * (n > 1)}, " * (n > 0)

def mastermindScore(t, g):
    e = sum(t[i] == g[i] for i in range(len(t)))
    p = sum(g[:i].count(g[i]) < t.count(g[i]) for i in range(len(g))) - e
    s = (say(e, 'exact') + say(p, 'partial'))[:-2]
    return 'You win!!!' if t == g else s or 'No matches'

def rate(d, i, n):
    r = 'A23456789TJQK'
    a, b = (4*r.find(d[3*k]) + 'CDHS'.find(d[3*k+1]) for k in range(i, 2*n, n))
    gap, m = abs(a//4 - b//4), max(a, b)
    f, s, p = a%4 == b%4, gap == 1, gap == 0
    w = 'straight '*s + 'flush '*f + 'pair '*p
    w = (w + 'to ' if w else 'high card of ') + r[m//4] + 'CDHS'[m%4]
    return f'{4*f + 2*s + p}{m:02}Player {i+1} wins with a {w}'

def playPoker(d, n):
    if len(d) + 1 < 6*n: return 'Not enough cards'
    return max(rate(d, i, n) for i in range(n))[3:]

def topLevelFunctionNames(code):
    s, q, out = '\n' + code, '', '.'
    while s:
        k = 1
        if q == '#': q *= s[1:2] != '\n'
        elif s[0] == '\\': k = 2
        elif q and s.startswith(q): k, q = len(q), ''
        elif q: pass
        elif s[0] in '\'"': q = s[:3] if s[:3] == s[0]*3 else s[0]; k = len(q)
        elif s[0] == '#': q = '#' * (s[1:2] != '\n')
        elif s[:3] == '\n\\\n': s, k = '\n' + s[3:].lstrip(' '), 0
        elif s[:5] == '\ndef ':
            f = s[5:s.find('(')] + '.'
            out += f * ('.' + f not in out)
        s = s[k:]
    return out[1:-1]

def turn(c, p, k):
    return p[(p.find(c) + k) % len(p)] if c in p else c

def funDecode1(m):
    return ''.join(turn(c, ascii_lowercase, -1) for c in m)

def funDecode2(m):
    return ''.join(turn(m[i], ascii_letters + digits, i) for i in range(len(m)))

def funDecode3(m):
    s = '\0'
    for d in m.replace(',', ' ').split(): s += chr(ord(s[-1]) + int(d))
    return s[1:]

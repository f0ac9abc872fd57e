# Called as: checker INPUT OUTPUT ANSWER. Exit 0 accepts and 1 rejects; stderr is the message.
import sys

n = int(open(sys.argv[1]).read())
words = open(sys.argv[2], "rb").read().split()
if len(words) != 2 or not all(word.isdigit() and len(word) < 10 for word in words):
    sys.exit("expected two positive integers")
a, b = map(int, words)
if min(a, b) < 1 or a + b != n:
    sys.exit(f"{a} and {b} do not split {n}")

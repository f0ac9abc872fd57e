# Called as: interactor INPUT OUTPUT ANSWER, with stdin and stdout joined to the solution's.
import sys

secret = int(open(sys.argv[1]).read())
for _ in range(7):
    line = sys.stdin.buffer.readline(20).strip()
    if not line.isdigit():
        sys.exit("expected a guess")
    guess = int(line)
    print("correct" if guess == secret else "higher" if guess < secret else "lower", flush=True)
    if guess == secret:
        sys.exit(0)
sys.exit("7 guesses were not enough")

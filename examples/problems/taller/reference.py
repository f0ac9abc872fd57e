n = int(input())
heights = list(map(int, input().split()))
answers, waiting = [-1] * n, []
for place, height in enumerate(heights):
    while waiting and heights[waiting[-1]] < height:
        answers[waiting.pop()] = height
    waiting.append(place)
print(" ".join(map(str, answers)))

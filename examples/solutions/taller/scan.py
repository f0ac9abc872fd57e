# It is right, and quick on the samples. `judge run --large` finds where it is too slow.
n = int(input())
heights = list(map(int, input().split()))
answers = [-1] * n
for left in range(n):
    for right in range(left + 1, n):
        if heights[right] > heights[left]:
            answers[left] = heights[right]
            break
print(*answers)

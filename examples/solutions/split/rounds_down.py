# judge: expect WA
n = int(input())
print(n // 2, n // 2)

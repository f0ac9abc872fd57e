n in 1..2e5
height[n] in 1..1e6

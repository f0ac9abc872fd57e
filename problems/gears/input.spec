repeat 4: gear[8] of "01"
k in 1..100
repeat k: id in 1..4, direction in {1, -1}

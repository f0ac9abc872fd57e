# Only 1 state in 4,096 can be solved, so generator.rs makes the interesting inputs.
cases in 1..30
repeat cases: hour[16] in {12, 3, 6, 9}

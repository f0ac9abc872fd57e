secret in 1..100

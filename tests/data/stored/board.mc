[M2] (gol-gpu)
#R B36/S23:T20,12
#G 9
#N Glider
#C Period 4. The smallest spaceship; it travels diagonally at c/4.
$.*.*$..**$..*$
4 0 0 0 1

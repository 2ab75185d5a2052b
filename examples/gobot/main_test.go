package main

func Example() {
	main()
	// Output:
	// careful wins 0.543 of 38912 games (0.538 to 0.548)
	// shot_wumpus: 0.543, as in game 1
	// wumpus: 0.457, as in game 0
}

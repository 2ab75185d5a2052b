package battleship

import "github.com/playout/playout/rng"

// SpysubCodes returns the numbers from which each spysub's access code is drawn.
func SpysubCodes() [5]int { return [5]int{12, 8, 7, 14, 20} }

// DefaultGuesses returns the guesses of a seat that has given none. Any guess from SpysubCodes is as good as another.
func DefaultGuesses() [2]int { return [2]int{12, 20} }

// DrawSpysubs draws the two codes for one sunk ship. The owner gains 1 shot for guessing the first and 2 for the second.
func DrawSpysubs(random *rng.Stream, guesses [2]int) (codes [2]int, bonus int) {
	all := SpysubCodes()
	for i := range codes {
		if codes[i] = all[random.Below(len(all))]; codes[i] == guesses[i] {
			bonus += i + 1
		}
	}
	return codes, bonus
}

package extern

import "github.com/playout/playout/sim/battleship"

// appendBattleshipNews writes an observation with only the latest of the seat's own shots. The adapter has seen all the
// others, and reading them again at every turn would take most of its time.
func appendBattleshipNews(dst []byte, observation any) []byte {
	news := *observation.(*battleship.Observation)
	news.Shots = news.Shots[max(len(news.Shots)-1, 0):]
	return news.AppendJSON(dst)
}

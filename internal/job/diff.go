package job

import (
	"fmt"
	"strings"

	"github.com/playout/playout/internal/program"
	"github.com/playout/playout/internal/textio"
)

// DiffCommand returns the command that shows where the bots of a comparison part, up to the deal's number.
func (j Job) DiffCommand() string {
	words := append([]string{program.Name, "diff", textio.ShellWord(j.Spec.Game)}, j.GameFlags...)
	for i, bot := range j.Spec.Bots {
		words = append(words, []string{"--bot", "--against"}[min(i/2, 1)], textio.ShellWord(bot))
	}
	if j.Spec.Seats > len(j.Spec.Bots) || j.Spec.Seats > 1 && j.Spec.Seats < len(j.Spec.Bots) {
		words = append(words, "--seats", fmt.Sprint(j.Spec.Seats))
	}
	if j.Spec.Seed != DefaultSeed {
		words = append(words, "--seed", fmt.Sprint(j.Spec.Seed))
	}
	return strings.Join(append(words, "--game"), " ")
}

// Seatings returns those under which a comparison or a tournament plays each deal.
func (w *Work) Seatings() (seatings [][]int) {
	for serial := range w.GamesEach() {
		seatings = append(seatings, w.schedule.Game(serial).Seating)
	}
	return seatings
}

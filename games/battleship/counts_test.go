package battleshipgame_test

import (
	"testing"

	battleshipgame "github.com/playout/playout/games/battleship"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
)

// A stubbornShooter fires at one cell for ever.
type stubbornShooter struct{ sim.Counter }

func (*stubbornShooter) Reset(*rng.Stream) {}

func (s *stubbornShooter) Aim() (cell battleship.Cell) {
	s.Count("shot")
	return cell
}

func (*stubbornShooter) Learn(battleship.Shot) {}

func TestAGoBotIsKnownToCount(t *testing.T) {
	game := battleshipgame.Game.With(battleship.NewEntrant("stubborn", func() battleship.Shooter { return &stubbornShooter{} }, nil)).Entry()
	for bot, counts := range map[string]bool{"stubborn": true, "hunt": false} {
		spec, err := game.Spec(t.Context(), nil, bot)
		if err != nil {
			t.Fatal(err)
		}
		arena, err := game.Open(t.Context(), spec)
		if err != nil {
			t.Fatal(err)
		}
		result, err := sim.Run(t.Context(), sim.Job{Arena: arena, Games: 5}, 1)
		if err != nil {
			t.Fatal(err)
		}
		got := result.Seats[0].Counts
		if arena.Roster()[0].Counts != counts || (got != nil) != counts || counts && got.Names[0].InLosses.Mean != result.MeanLength {
			t.Errorf("%s is %+v, and counted %+v in games of %v shots", bot, arena.Roster()[0], got, result.MeanLength)
		}
	}
}

package shipodds

import (
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

// A chooser returns the best cell to shoot, and its chance of a hit.
type chooser func() (battleship.Cell, float64)

// A volleyShooter builds each volley as a whole. Every shot is the best one if the earlier ones miss, which spreads a
// search; but a shot that is likely to hit is only set aside, so that the next ones go on along the same ship.
type volleyShooter struct {
	*evidence
	choose  chooser
	assumed []battleship.Cell // the shots of this volley that count as misses
}

// likelyHit was chosen by play: higher values cost up to 2.5 shots a game, and lower ones gain nothing.
const likelyHit = 0.3

func (s *volleyShooter) Reset(*rng.Stream) {
	s.reset()
	s.assumed = s.assumed[:0]
}

func (s *volleyShooter) Aim() battleship.Cell {
	cell, chance := s.choose()
	if chance == 0 && len(s.assumed) > 0 { // nothing is left if those miss, so shoot for the case that one hits
		s.dropAssumptions()
		cell, chance = s.choose()
	}
	if cell == battleship.NoCell {
		return cell
	}
	if s.aimed.add(cell); chance > 0 && chance < likelyHit {
		s.notMissed.remove(cell)
		s.assumed = append(s.assumed, cell)
	}
	return cell
}

func (s *volleyShooter) dropAssumptions() {
	for _, cell := range s.assumed {
		s.notMissed.add(cell)
	}
	s.assumed = s.assumed[:0]
}

func (s *volleyShooter) Learn(shot battleship.Shot) {
	s.dropAssumptions()
	s.aimed = lines{}
	s.learn(shot)
}

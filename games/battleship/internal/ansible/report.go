package ansible

import (
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
)

// A Report is the defender's view of all the shots so far.
type Report struct {
	Format     int          `json:"format"`
	Seed       uint64       `json:"seed"`
	Shots      []ShotReport `json:"shots"`
	Ships      []ShipReport `json:"ships"`
	Spysubs    []Draw       `json:"spysubs"`
	BonusShots int          `json:"bonus_shots"`
	Afloat     int          `json:"afloat"`

	Waters  *battleship.Waters `json:"-"`
	Answers []battleship.Shot  `json:"-"`
}

// A ShotReport is what one shot did.
type ShotReport struct {
	Cell   battleship.Cell `json:"cell"`
	Result string          `json:"result"` // miss, hit, sunk, repeat or off_board
	Ship   string          `json:"ship,omitempty"`
	New    bool            `json:"new"`
}

// A ShipReport is the state of one ship.
type ShipReport struct {
	Name     string               `json:"name"`
	Location battleship.Placement `json:"location"`
	Health   int                  `json:"health"` // when whole
	Damage   int                  `json:"damage"`
	Sunk     bool                 `json:"sunk"`
}

// A Draw is the spysubs' answer to one sink.
type Draw struct {
	Ship    string `json:"ship"`
	Codes   [2]int `json:"codes"`
	Guesses [2]int `json:"guesses"`
	Bonus   int    `json:"bonus"`
}

// Answers returns what the attacker has been told.
func (s *State) Answers() []battleship.Shot { return s.Report(0, 0).Answers }

// Report referees every shot. Only sinks by the newest shots draw spysub codes: earlier ones drew when they were new.
func (s *State) Report(newest int, seed uint64) *Report {
	r := &Report{Format: 1, Seed: seed, Shots: []ShotReport{}, Spysubs: []Draw{}, Waters: new(battleship.Waters)}
	r.Waters.Place(&s.Rules, s.Fleet)
	for i, cell := range s.Shots {
		answer := r.Waters.Fire(cell)
		shot := ShotReport{Cell: cell, Result: answer.Result.String(), New: i >= len(s.Shots)-newest}
		switch ship, _ := r.Waters.ShipAt(cell); {
		case !s.Rules.Contains(cell):
			shot.Result = "off_board"
		case answer.Result == battleship.Wasted:
			shot.Result = "repeat"
		case answer.Struck():
			shot.Ship = s.Rules.Fleet[ship].Name
			if r.Waters.Health(ship) == 0 {
				shot.Result = battleship.Sunk.String()
			}
		}
		if shot.New && shot.Result == battleship.Sunk.String() {
			// A stream for each shot keeps a seed's draws the same however the list is cut into turns.
			random := rng.KeyOf(seed, uint64(i)).Chance()
			codes, bonus := battleship.DrawSpysubs(&random, s.Guesses)
			r.Spysubs, r.BonusShots = append(r.Spysubs, Draw{shot.Ship, codes, s.Guesses, bonus}), r.BonusShots+bonus
		}
		r.Shots, r.Answers = append(r.Shots, shot), append(r.Answers, answer)
	}
	for i, ship := range s.Rules.Fleet {
		left := r.Waters.Health(i)
		r.Ships = append(r.Ships, ShipReport{ship.Name, s.Fleet[i], ship.Size, ship.Size - left, left == 0})
	}
	r.Afloat = r.Waters.Afloat()
	return r
}

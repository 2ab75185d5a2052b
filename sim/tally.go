package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/rng"
	"github.com/playout/playout/stats"
)

// A Digest is a fingerprint of a set of games: the sum of a hash of each game's number and outcome, so that the
// order of adding does not matter. As text it is 16 hexadecimal digits.
type Digest uint64

func (d Digest) String() string { return fmt.Sprintf("%016x", uint64(d)) }

// MarshalText writes the digest in hexadecimal.
func (d Digest) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (d *Digest) UnmarshalText(text []byte) error {
	if _, err := fmt.Sscanf(string(text), "%x", (*uint64)(d)); err != nil || d.String() != string(text) {
		return errors.New("a digest must be 16 hexadecimal digits")
	}
	return nil
}

// Digest returns what one game adds to a digest.
func (o *Outcome) Digest(game uint64) Digest {
	hash := rng.Fold(rng.Fold(0, game), uint64(o.Length)<<16|uint64(o.Ending))
	for i := range o.Seats {
		seat := &o.Seats[i]
		traits := uint64(seat.Fate)<<8 | uint64(seat.Role)<<16
		if seat.Won {
			traits |= 1
		}
		if seat.Fault != nil {
			traits |= 2
		}
		hash = rng.Fold(hash+traits, uint64(seat.Score))
	}
	return Digest(hash)
}

// Occurrences counts the games of one kind, and remembers the lowest of their numbers.
type Occurrences struct {
	Count   uint64 `json:"count"`
	Example uint64 `json:"example"`
}

func (o *Occurrences) add(game uint64) {
	if game < o.Example || o.Count == 0 {
		o.Example = game
	}
	o.Count++
}

func (o *Occurrences) merge(other Occurrences) {
	if other.Count > 0 && (o.Count == 0 || other.Example < o.Example) {
		o.Example = other.Example
	}
	o.Count += other.Count
}

// FaultCount counts one kind of fault. Its detail is that of the example.
type FaultCount struct {
	Fault
	Occurrences
}

// A Tally sums up a set of games in integers. Its JSON holds it exactly.
type Tally struct {
	Digest  Digest          `json:"digest"`
	Length  stats.Moments   `json:"length"`
	Lengths stats.Histogram `json:"lengths"`
	Endings []Occurrences   `json:"endings"`
	Seats   []SeatTally     `json:"seats"`
}

// A SeatTally sums up the games of one seat, or of one bot.
type SeatTally struct {
	Roles  []RoleTally   `json:"roles"` // one, if the game has no roles
	Fates  []Occurrences `json:"fates"` // one, if the game has no fates
	Faults []FaultCount  `json:"faults,omitempty"`
	// These are exported for the JSON alone: CountsResult reads them.
	Counts        []countTally `json:"counts,omitempty"`
	FurtherCounts bool         `json:"further_counts,omitempty"`
}

// A RoleTally sums up scores and wins.
type RoleTally struct {
	Score stats.Moments `json:"score"`
	Wins  uint64        `json:"wins"`
	// Cubes, of the scores, are kept where those have no known bounds.
	Cubes stats.Cubes `json:"cubes,omitzero"`
}

// NewTally returns an empty tally for a game.
func NewTally(info *Info) *Tally {
	t := &Tally{Endings: make([]Occurrences, len(info.Endings)), Seats: make([]SeatTally, info.Seats)}
	for i := range t.Seats {
		t.Seats[i] = NewSeatTally(info)
	}
	return t
}

// NewSeatTally returns an empty tally for one seat of a game.
func NewSeatTally(info *Info) SeatTally {
	s := SeatTally{
		Roles: make([]RoleTally, max(len(info.Roles), 1)),
		Fates: make([]Occurrences, max(len(info.Fates), 1)),
	}
	if !info.hasBounds() {
		for i := range s.Roles {
			s.Roles[i].Cubes = stats.NewCubes()
		}
	}
	return s
}

// Games returns the number of games.
func (t *Tally) Games() uint64 { return t.Length.Count() }

// Add counts games first, first+1, ...
func (t *Tally) Add(first uint64, outcomes []Outcome) {
	for i := range outcomes {
		game, out := first+uint64(i), &outcomes[i]
		t.Digest += out.Digest(game)
		t.Length.Add(int64(out.Length))
		t.Lengths.Add(out.Length)
		t.Endings[out.Ending].add(game)
		for seat := range out.Seats {
			t.Seats[seat].Add(game, &out.Seats[seat])
		}
	}
}

// Merge adds the games of another tally of the same job.
func (t *Tally) Merge(other *Tally) {
	t.Digest += other.Digest
	t.Length.Merge(other.Length)
	t.Lengths.Merge(other.Lengths)
	for i, ending := range other.Endings {
		t.Endings[i].merge(ending)
	}
	for i := range other.Seats {
		t.Seats[i].Merge(&other.Seats[i])
	}
}

// Check tells whether a tally that was read from outside fits the game and agrees with itself.
func (t *Tally) Check(info *Info) error {
	if t == nil || len(t.Endings) != len(info.Endings) || len(t.Seats) != info.Seats {
		return errors.New("the tally does not have this game's seats and endings")
	}
	if total(t.Endings) != t.Games() || t.Lengths.Count() != t.Games() {
		return errors.New("the tally's endings and lengths do not add up to its games")
	}
	for i := range t.Seats {
		if err := t.Seats[i].Check(info, t.Games()); err != nil {
			return fmt.Errorf("seat %d: %w", i, err)
		}
	}
	return nil
}

func total(kinds []Occurrences) (sum uint64) {
	for _, kind := range kinds {
		sum += kind.Count
	}
	return sum
}

// Add counts one game.
func (s *SeatTally) Add(game uint64, out *SeatOutcome) {
	role := &s.Roles[out.Role]
	role.Score.Add(out.Score)
	role.Cubes.Add(out.Score)
	var won uint64
	if out.Won {
		won = 1
	}
	role.Wins += won
	s.Fates[out.Fate].add(game)
	if out.Fault != nil {
		s.addFaults(FaultCount{*out.Fault, Occurrences{1, game}})
	}
	if out.Counts != nil {
		s.addCounts(game, out)
	}
}

// Merge adds the games of another tally of the same game.
func (s *SeatTally) Merge(other *SeatTally) {
	for i, role := range other.Roles {
		s.Roles[i].merge(role)
	}
	for i, fate := range other.Fates {
		s.Fates[i].merge(fate)
	}
	for _, faults := range other.Faults {
		s.addFaults(faults)
	}
	s.mergeCounts(other)
}

// addFaults keeps the kinds sorted, so that the order of merging does not show.
func (s *SeatTally) addFaults(faults FaultCount) {
	at, found := slices.BinarySearchFunc(s.Faults, faults.Kind, func(have FaultCount, kind string) int {
		return strings.Compare(have.Kind, kind)
	})
	if !found {
		s.Faults = slices.Insert(s.Faults, at, faults)
		return
	}
	if faults.Example < s.Faults[at].Example {
		s.Faults[at].Fault = faults.Fault
	}
	s.Faults[at].merge(faults.Occurrences)
}

// Total returns the scores and wins of all roles together.
func (s *SeatTally) Total() RoleTally {
	all := RoleTally{Cubes: stats.NewCubes()}
	for _, role := range s.Roles {
		all.merge(role)
	}
	return all
}

// Check tells whether a tally that was read from outside fits the game and holds the given number of games.
func (s *SeatTally) Check(info *Info, games uint64) error {
	if empty := NewSeatTally(info); len(s.Roles) != len(empty.Roles) || len(s.Fates) != len(empty.Fates) {
		return errors.New("the tally does not have this game's roles and fates")
	}
	all := s.Total()
	if all.Score.Count() != games || total(s.Fates) != games || all.Wins > games {
		return errors.New("the tally's scores, wins and fates do not add up to its games")
	}
	return s.checkCounts(all.Wins, games-all.Wins)
}

func (r *RoleTally) merge(other RoleTally) {
	r.Score.Merge(other.Score)
	r.Cubes.Merge(other.Cubes)
	r.Wins += other.Wins
}

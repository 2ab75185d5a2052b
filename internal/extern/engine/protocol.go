// Package engine speaks the engine protocol, by which a game's rules run in another process: a Python class, or any
// command. A [Program] starts processes, and a [Game] is a sim.Engine whose state lives in one.
package engine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/playout/playout/internal/botprofile"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// Protocol is the version of the protocol.
const Protocol = 1

// SpareID is the first of the ids that no Game uses. Ids go up to 4095.
const SpareID = 2048

// maxScore keeps sums of scores, in millionths, within 64 bits.
const maxScore = 1e9

// A greeting is the first line that an engine is sent.
type greeting struct {
	Protocol int             `json:"engine_protocol"`
	Params   json.RawMessage `json:"params,omitempty"`
	// These are for the Python host alone.
	Fuzz    bool `json:"fuzz,omitempty"` // it notes the lines that run, and refuses the random module's own generator
	Profile bool `json:"profile,omitempty"`
}

// A Welcome is an engine's answer to the greeting.
type Welcome struct {
	Protocol   int             `json:"engine_protocol"`
	Seats      int             `json:"seats"`
	ScoreRange []float64       `json:"score_range"`
	Hidden     *bool           `json:"hidden"` // false if it hides nothing and, unless it can resample, has no chance after the deal
	Can        []string        `json:"can"`    // the optional ops that it knows
	Params     json.RawMessage `json:"params"`
	DataFiles  []string        `json:"data_files"`
	Error      string          `json:"error"`

	follows bool // it is told actions, and need not list legal ones
}

// A Request is one item of a message. Which fields it has depends on its Op.
type Request struct {
	Op   string  `json:"op"`
	ID   int     `json:"id"`
	Seed *uint64 `json:"seed,omitempty"` // below 2^53
	From *int    `json:"from,omitempty"`
	Seat *int    `json:"seat,omitempty"`
	// Choices and Actions have an item for each seat: the place of its action in its legal list, and that action.
	// A seat that does not act has -1 and null.
	Choices []int             `json:"choices,omitempty"`
	Actions []json.RawMessage `json:"actions,omitempty"`
	Params  json.RawMessage   `json:"params,omitempty"`

	// These are for an engine that follows one of Playout's own.
	Settings any `json:"settings,omitempty"`
	Deal     any `json:"deal,omitempty"`
	Chance   any `json:"chance,omitempty"`

	// These are for the Python host alone.
	Games    [][]uint64 `json:"games,omitempty"` // for each, its seed and then each seat's
	MaxSteps int        `json:"max_steps,omitempty"`
}

// An Answer is an engine's reply to one Request.
type Answer struct {
	State
	Error    string `json:"error"`
	Declines string `json:"declines"`
	SVG      string `json:"svg"`

	// These come from the Python host alone.
	Choice  int                 `json:"choice"`
	Results [][]float64         `json:"results"` // for each game that was played, its steps and then its scores
	Lines   map[string]Coverage `json:"lines"`   // by file
	Samples []struct {
		Stack []botprofile.Frame `json:"stack"`
		Nanos int64              `json:"nanos"`
	} `json:"samples"`
}

// A Coverage tells of the lines in one file's functions.
type Coverage struct {
	Count  int   `json:"count"`
	Missed []int `json:"missed"`
}

// A State is a game between two steps. It has turns, or else scores.
type State struct {
	Turns  []Turn    `json:"turns"`
	Scores []float64 `json:"scores"`
	// Chance, if the engine tells it, is what it drew on the way here. It is passed on to an engine that is compared with it.
	Chance json.RawMessage `json:"chance,omitempty"`
}

// A Turn is what an acting seat knows and may do.
type Turn struct {
	Seat        int               `json:"seat"`
	Observation json.RawMessage   `json:"observation"`
	Legal       []json.RawMessage `json:"legal"`
}

// Over reports whether the game has ended.
func (s *State) Over() bool { return len(s.Turns) == 0 }

// Acting returns the seats that have a turn.
func (s *State) Acting() (seats sim.Seats) {
	for i := range s.Turns {
		seats |= 1 << s.Turns[i].Seat
	}
	return seats
}

// Turn returns that of a seat, or nil.
func (s *State) Turn(seat int) *Turn {
	for i := range s.Turns {
		if s.Turns[i].Seat == seat {
			return &s.Turns[i]
		}
	}
	return nil
}

// Find returns the place of an action among the legal ones, or -1.
func (t *Turn) Find(action []byte) int {
	if at := slices.IndexFunc(t.Legal, func(legal json.RawMessage) bool { return bytes.Equal(legal, action) }); at >= 0 {
		return at
	}
	wanted := Canonical(action)
	return slices.IndexFunc(t.Legal, func(legal json.RawMessage) bool { return Canonical(legal) == wanted })
}

// Apply returns the request for a step in which each acting seat plays the legal action at the place that choose gives.
func (s *State) Apply(id, seats int, choose func(*Turn) int) Request {
	r := Request{Op: "apply", ID: id, Choices: slices.Repeat([]int{-1}, seats), Actions: make([]json.RawMessage, seats)}
	for i := range s.Turns {
		turn := &s.Turns[i]
		r.Choices[turn.Seat] = choose(turn)
		r.Actions[turn.Seat] = turn.Legal[r.Choices[turn.Seat]]
	}
	return r
}

// readAnswers reads the line that answers a message of so many requests.
func readAnswers(line []byte, requests int) ([]Answer, error) {
	answers := make([]Answer, 0, requests)
	err := json.Unmarshal(line, &answers)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		return nil, fmt.Errorf("it answered with a misplaced %s in %s: %s", mistyped.Value, mistyped.Field, textio.Quote(string(line)))
	}
	if err != nil || len(answers) != requests {
		return nil, fmt.Errorf("it answered %s, which is not a JSON array of %s; standard output is for answers alone, so print to standard error",
			textio.Quote(string(line)), textio.Counted(requests, "answer"))
	}
	return answers, nil
}

// Following returns the welcome for one game of an engine that is told its settings, and actions that may be illegal.
func (w Welcome) Following(seats int) *Welcome {
	w.Seats, w.follows = seats, true
	return &w
}

// StateOf returns the state that an answer holds, with its turns in order of seat, or else what is wrong.
func (w *Welcome) StateOf(a *Answer) (*State, error) {
	if a.Error != "" {
		return nil, errors.New(a.Error)
	}
	s := &a.State
	if s.Over() {
		return s, w.checkScores(s.Scores)
	}
	slices.SortFunc(s.Turns, func(a, b Turn) int { return cmp.Compare(a.Seat, b.Seat) })
	for i, turn := range s.Turns {
		switch {
		case turn.Seat < 0 || turn.Seat >= w.Seats:
			return nil, fmt.Errorf("seat %d acts, but the seats are 0 to %d", turn.Seat, w.Seats-1)
		case i > 0 && turn.Seat == s.Turns[i-1].Seat:
			return nil, fmt.Errorf("seat %d is listed twice among those that act", turn.Seat)
		case len(turn.Legal) == 0 && !w.follows:
			return nil, fmt.Errorf("seat %d must act, but has no legal action: end the game, or let it pass", turn.Seat)
		case turn.Observation == nil:
			return nil, fmt.Errorf(`the turn of seat %d has no "observation"`, turn.Seat)
		}
	}
	return s, nil
}

func (w *Welcome) checkScores(scores []float64) error {
	if len(scores) != w.Seats {
		return fmt.Errorf("the game is over, since no seat acts, but there are %s for %s",
			textio.Counted(len(scores), "score"), textio.Counted(w.Seats, "seat"))
	}
	for seat, score := range scores {
		if math.Abs(score) > maxScore {
			return fmt.Errorf("seat %d scores %v, and scores must lie within plus or minus %v", seat, score, maxScore)
		}
		if r := w.ScoreRange; r != nil && (millionths(score) < millionths(r[0]) || millionths(score) > millionths(r[1])) {
			return fmt.Errorf("seat %d scores %v, outside the score_range of %v to %v", seat, score, r[0], r[1])
		}
	}
	return nil
}

const unit = 1_000_000

func millionths(score float64) int64 { return int64(math.Round(score * unit)) }

func (w *Welcome) check() error {
	switch r := w.ScoreRange; {
	case w.Seats < 1 || w.Seats > sim.MaxSeats:
		return fmt.Errorf("it has %d seats, and a game needs 1 to %d", w.Seats, sim.MaxSeats)
	case r != nil && (len(r) != 2 || r[0] >= r[1] || r[0] < -maxScore || r[1] > maxScore):
		return fmt.Errorf("its score_range is %v: it must be the lowest score and then the highest, within plus or minus %v", r, maxScore)
	}
	return nil
}

package battleship

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// An Observation is what a seat knows when it must act. A bot must not change anything that it points to.
//
// Its JSON has the keys mode ("solo" or "duel"), phase ("place" or "shoot"), width, height, fleet, touching, announce
// ("name", "size", "sunk" or "none"), shots and shots_left; in a duel also spysubs, own_fleet and incoming; name_hits,
// again and salvo where they are true; and with salvo, pending. A shot is written {"cell":"f7","result":"sunk:patrolboat"}.
type Observation struct {
	Settings  *Settings
	Placing   bool        // the seat must place its fleet, not shoot
	Shots     []Shot      // the seat's own shots, in order
	ShotsLeft int         // in this volley or turn, or else in the whole of a solo game, this one included
	OwnFleet  []Placement // in a duel, once placed
	Incoming  []Shot      // the other seat's shots, with the answers that it was given
	Pending   []Cell      // the seat's shots of this volley so far, which have no answer yet
}

// AppendJSON appends the observation's JSON.
func (o *Observation) AppendJSON(text []byte) []byte {
	s := o.Settings
	text = append(text, either(s.Duel, `{"mode":"duel"`, `{"mode":"solo"`)...)
	text = append(text, either(o.Placing, `,"phase":"place"`, `,"phase":"shoot"`)...)
	text = strconv.AppendInt(append(text, `,"width":`...), int64(s.Width), 10)
	text = strconv.AppendInt(append(text, `,"height":`...), int64(s.Height), 10)
	text = append(text, `,"fleet":[`...)
	for i, ship := range s.Fleet {
		text = appendName(append(text, either(i > 0, `,{"name":"`, `{"name":"`)...), ship.Name)
		text = append(strconv.AppendInt(append(text, `","size":`...), int64(ship.Size), 10), '}')
	}
	text = strconv.AppendBool(append(text, `],"touching":`...), !s.NoTouch)
	text = append(append(append(text, `,"announce":"`...), s.Announces()...), '"')
	text = append(text, either(s.NameHits, `,"name_hits":true`, "")...)
	text = append(text, either(s.Again, `,"again":true`, "")...)
	if s.Salvo {
		text = append(text, `,"salvo":true,"pending":[`...)
		for i, cell := range o.Pending {
			text = append(cell.appendName(append(text, either(i > 0, `,"`, `"`)...)), '"')
		}
		text = append(text, ']')
	}
	text = s.appendShots(append(text, `,"shots":`...), o.Shots)
	text = strconv.AppendInt(append(text, `,"shots_left":`...), int64(o.ShotsLeft), 10)
	if s.Duel {
		text = strconv.AppendBool(append(text, `,"spysubs":`...), !s.NoSpysubs)
		text = append(text, `,"own_fleet":[`...)
		for i, p := range o.OwnFleet {
			text = append(append(append(text, either(i > 0, `,"`, `"`)...), p.String()...), '"')
		}
		text = s.appendShots(append(text, `],"incoming":`...), o.Incoming)
	}
	return append(text, '}')
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// appendName escapes a ship's name for JSON. Rules.Validate has refused control characters.
func appendName(text []byte, name string) []byte {
	for _, c := range []byte(name) {
		if c == '"' || c == '\\' {
			text = append(text, '\\')
		}
		text = append(text, c)
	}
	return text
}

func (r *Rules) appendShots(text []byte, shots []Shot) []byte {
	text = append(text, '[')
	for i, shot := range shots {
		text = shot.Cell.appendName(append(text, either(i > 0, `,{"cell":"`, `{"cell":"`)...))
		text = append(append(text, `","result":"`...), shot.Result.String()...)
		if ship := r.told(shot); ship != "" {
			text = appendName(append(text, ':'), ship)
		}
		text = append(text, `"}`...)
	}
	return append(text, ']')
}

// MarshalJSON writes the observation's JSON.
func (o Observation) MarshalJSON() ([]byte, error) { return o.AppendJSON(nil), nil }

func (o Observation) String() string {
	if o.Placing {
		return "a fleet to place"
	}
	if len(o.Pending) > 0 {
		return "aimed at " + o.Pending[len(o.Pending)-1].String() + ", with no answer yet"
	}
	if len(o.Shots) == 0 {
		return "no shots yet"
	}
	return "last shot " + o.Settings.Describe(o.Shots[len(o.Shots)-1])
}

// An Action is a shot or, at the start of a duel, a fleet.
//
// In JSON a shot is "e5" or {"shot":"e5"}, and a fleet is {"fleet":["a1-e1", ...]}. Either object may also hold
// "guesses":[12,20].
type Action struct {
	Shot Cell
	// Fleet is read only when placing. Without it the seat gets a uniformly random fleet; an illegal one loses.
	Fleet []Placement
	// Guesses are the seat's guesses at the two spysub codes, from now on. A 0 leaves a guess as it was.
	Guesses [2]int
}

type actionJSON struct {
	Shot    Cell        `json:"shot"`
	Fleet   []Placement `json:"fleet,omitempty"`
	Guesses [2]int      `json:"guesses,omitzero"`
}

// MarshalJSON writes a plain shot as a string, and anything else as an object.
func (a Action) MarshalJSON() ([]byte, error) {
	if len(a.Fleet) == 0 && a.Guesses == [2]int{} {
		return json.Marshal(a.Shot)
	}
	return json.Marshal(actionJSON(a))
}

// UnmarshalJSON reads an object, or a string as ParseAction does.
func (a *Action) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '{' {
		object := actionJSON{Shot: NoCell}
		decoder := json.NewDecoder(strings.NewReader(string(data)))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&object); err != nil {
			return fmt.Errorf("an action holds shot, fleet and guesses: %w", err)
		}
		*a = Action(object)
		return nil
	}
	var text string
	if err := json.Unmarshal(data, &text); err != nil {
		return fmt.Errorf(`an action is a cell such as "e5", or an object with a fleet: %w`, err)
	}
	action, err := ParseAction(text)
	*a = action
	return err
}

// ParseAction reads a shot ("e5"), a fleet ("a1-e1+d5-d8+..."), or "none", which wastes a shot or takes a random fleet.
func ParseAction(text string) (Action, error) {
	action := Action{Shot: NoCell}
	if !strings.ContainsAny(text, "+-") {
		err := action.Shot.UnmarshalText([]byte(strings.ToLower(strings.TrimSpace(text))))
		return action, err
	}
	for item := range strings.SplitSeq(text, "+") {
		p, err := ParsePlacement(item)
		if err != nil {
			return action, err
		}
		action.Fleet = append(action.Fleet, p)
	}
	return action, nil
}

func (a Action) String() string {
	if len(a.Fleet) == 0 {
		return a.Shot.String()
	}
	ships := make([]string, len(a.Fleet))
	for i, p := range a.Fleet {
		ships[i] = p.String()
	}
	return strings.Join(ships, "+")
}

package doom

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// Buttons is an action: the set of buttons held down. In JSON it is a list of names, such as ["MOVE_LEFT", "ATTACK"].
type Buttons uint8

// The buttons.
const (
	MoveLeft Buttons = 1 << iota
	MoveRight
	Attack
	MoveForward
	MoveBackward
	TurnLeft
	TurnRight

	allButtons = TurnRight<<1 - 1
)

const noButtons = "NOOP"

var buttonNames = []string{
	"MOVE_LEFT", "MOVE_RIGHT", "ATTACK", "MOVE_FORWARD", "MOVE_BACKWARD", "TURN_LEFT", "TURN_RIGHT",
}

// ParseButtons reads names joined by "+", such as "MOVE_LEFT+ATTACK", or "NOOP", in any letter case.
func ParseButtons(text string) (Buttons, error) {
	var held Buttons
	for name := range strings.SplitSeq(text, "+") {
		if strings.EqualFold(strings.TrimSpace(name), noButtons) {
			continue
		}
		index, err := textio.Choose("button", name, buttonNames)
		if err != nil {
			return 0, err
		}
		held |= 1 << index
	}
	return held, nil
}

func (b Buttons) names() []string {
	names := []string{}
	for i, name := range buttonNames {
		if b>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return names
}

// String writes what ParseButtons reads.
func (b Buttons) String() string {
	if b&allButtons == 0 {
		return noButtons
	}
	return strings.Join(b.names(), "+")
}

// MarshalJSON writes a list of names.
func (b Buttons) MarshalJSON() ([]byte, error) { return b.appendJSON(nil), nil }

func (b Buttons) appendJSON(out []byte) []byte {
	out = append(out, '[')
	for i, name := range buttonNames {
		if b>>i&1 != 0 {
			out = append(append(append(separate(out), '"'), name...), '"')
		}
	}
	return append(out, ']')
}

// UnmarshalJSON reads a list of names, one string as ParseButtons does, or null for no button.
func (b *Buttons) UnmarshalJSON(data []byte) error {
	var names []string
	if json.Unmarshal(data, &names) != nil {
		names = []string{""}
		if json.Unmarshal(data, &names[0]) != nil {
			return errors.New(`an action is a list of button names, such as ["MOVE_LEFT", "ATTACK"]`)
		}
	}
	held, err := ParseButtons(strings.Join(append(names, noButtons), "+"))
	if err == nil {
		*b = held
	}
	return err
}

// A ButtonList holds single buttons, in the order by which learners number their actions. In JSON it is a list of names.
type ButtonList []Buttons

// ParseButtonList reads names that are separated by commas, spaces or "+".
func ParseButtonList(text string) (ButtonList, error) {
	list := ButtonList{}
	for _, name := range strings.Fields(strings.NewReplacer(",", " ", "+", " ").Replace(text)) {
		index, err := textio.Choose("button", name, buttonNames)
		if err != nil {
			return nil, err
		}
		// As in ViZDoom, naming a button again leaves it where it was.
		if button := Buttons(1 << index); list.set()&button == 0 {
			list = append(list, button)
		}
	}
	return list, nil
}

func (l ButtonList) set() (all Buttons) {
	for _, button := range l {
		all |= button
	}
	return all
}

func (l ButtonList) names() []string {
	names := make([]string, len(l))
	for i, button := range l {
		names[i] = button.String()
	}
	return names
}

// String writes what ParseButtonList reads.
func (l ButtonList) String() string { return strings.Join(l.names(), ",") }

// MarshalJSON writes a list of names.
func (l ButtonList) MarshalJSON() ([]byte, error) { return json.Marshal(l.names()) }

// UnmarshalJSON reads a list of names.
func (l *ButtonList) UnmarshalJSON(data []byte) error {
	var names []string
	if err := json.Unmarshal(data, &names); err != nil {
		return err
	}
	list, err := ParseButtonList(strings.Join(names, ","))
	if err == nil {
		*l = list
	}
	return err
}

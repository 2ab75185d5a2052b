package warrior

import (
	"bufio"
	_ "embed" // the released towers
	"fmt"
	"io"
	"strings"

	"github.com/playout/playout/internal/textio"
)

// A Tower is a list of levels under one set of rules. Each level owns the abilities of those below it.
type Tower struct {
	Name   string
	Levels []Level
}

var (
	//go:embed towers/beginner.tower
	beginnerText string
	//go:embed towers/intermediate.tower
	intermediateText string
)

// Beginner returns the released game's first tower: nine corridors.
func Beginner() *Tower { return builtIn(beginnerText) }

// Intermediate returns the released game's second tower: nine rooms.
func Intermediate() *Tower { return builtIn(intermediateText) }

func builtIn(text string) *Tower {
	tower, err := ReadTower(strings.NewReader(text))
	if err != nil {
		panic("warrior: an embedded tower is damaged: " + err.Error())
	}
	return tower
}

// A Kit says which abilities the warrior brings to a level.
type Kit uint8

// The kits.
const (
	Normal Kit = iota // those granted up to that level
	Epic              // all of the tower's
	All               // all that the rules have
)

var kitNames = []string{"normal", "epic", "all"}

func (k Kit) String() string { return kitNames[k] }

// ParseKit reads a kit's name.
func ParseKit(name string) (Kit, error) {
	kit, err := textio.Choose("abilities", name, kitNames)
	return Kit(kit), err
}

// Floor prepares a level for play. Levels count from 1.
func (t *Tower) Floor(number int, kit Kit) (*Floor, error) {
	if number < 1 || number > len(t.Levels) {
		return nil, fmt.Errorf("the tower %s has no level %d: choose from 1 to %d", textio.Quote(t.Name), number, len(t.Levels))
	}
	return NewFloor(t.levelWith(number-1, kit))
}

func (t *Tower) levelWith(index int, kit Kit) Level {
	level := t.Levels[index]
	switch kit {
	case Epic:
		level.Abilities |= t.Levels[len(t.Levels)-1].Abilities
	case All:
		level.Abilities = abilitiesOfRules(level.Dark)
	}
	return level
}

// Write writes the tower in the format that ReadTower reads.
func (t *Tower) Write(w io.Writer) error {
	if len(t.Levels) == 0 {
		return fmt.Errorf("the tower %s has no levels", textio.Quote(t.Name))
	}
	out := bufio.NewWriter(w)
	first := &t.Levels[0]
	fmt.Fprintf(out, "format: %d\n", towerFormat)
	writeText(out, "tower", t.Name)
	if first.Dark {
		fmt.Fprintln(out, "rules: dark")
	}
	if first.RescuePoints != 0 {
		fmt.Fprintf(out, "rescue points: %d\n", first.RescuePoints)
	}
	var owned Abilities
	for i, level := range t.Levels {
		floor, err := NewFloor(level)
		if err != nil {
			return fmt.Errorf("level %d: %w", i+1, err)
		}
		if level.Dark != first.Dark || level.RescuePoints != first.RescuePoints || owned&^level.Abilities != 0 {
			return fmt.Errorf("level %d changes the tower's rules or takes an ability away", i+1)
		}
		fmt.Fprintf(out, "\nlevel: %d\n", i+1)
		writeLevel(out, floor, level.Abilities&^owned)
		owned = level.Abilities
	}
	return out.Flush()
}

func writeLevel(out io.Writer, f *Floor, granted Abilities) {
	level := &f.level
	writeText(out, "story", level.Story)
	writeText(out, "tip", level.Tip)
	writeText(out, "clue", level.Clue)
	writeText(out, "grants", strings.Join(granted.Names(), " "))
	fmt.Fprintf(out, "time bonus: %d\n", level.TimeBonus)
	if level.AceScore != 0 {
		fmt.Fprintf(out, "ace score: %d\n", level.AceScore)
	}
	for y := range level.Height {
		fmt.Fprintf(out, "%s\n", f.row(&f.start, y, '.'))
	}
	if f.cells[f.stairs].unit != 0 {
		fmt.Fprintf(out, "stairs: %v\n", level.Stairs)
	}
	fmt.Fprintf(out, "warrior: %v\n", level.Facing)
	for _, u := range level.Units {
		fmt.Fprintf(out, "unit: %v %v", u.At, u.Facing)
		if u.Bomb > 0 {
			fmt.Fprintf(out, " bomb %d", u.Bomb)
		}
		fmt.Fprintln(out)
	}
}

func writeText(out io.Writer, key, text string) {
	if words := strings.Fields(text); len(words) > 0 {
		fmt.Fprintf(out, "%s: %s\n", key, strings.Join(words, " "))
	}
}

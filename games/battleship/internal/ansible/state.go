package ansible

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
)

const maxCells = 100_000 // in one list

// A State is one defender's game so far.
type State struct {
	Rules   battleship.Rules
	Fleet   []battleship.Placement
	Shots   []battleship.Cell
	Guesses [2]int // 0 where the defender made none
}

// State checks the variables. It takes the board and the variants from rules, and the fleet from the variables.
func (vs *Vars) State(rules battleship.Rules) (*State, error) {
	s := &State{Rules: rules}
	if err := cmp.Or(vs.fleet(s), vs.checkNames()); err != nil {
		return nil, err
	}
	var err error
	if s.Shots, err = vs.cells(vs.values["shots"], "shots"); err != nil {
		return nil, err
	}
	for i, name := range gameVariables[2:] {
		if s.Guesses[i], _, err = vs.number(vs.values[name], name); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Ansible lets a file hold any variable, so only those that seem meant for the game are refused.
var (
	ruleName = regexp.MustCompile(`^((board|grid)_?)?(size|width|height|rows|columns|cols)$|` +
		`^(board|grid|rules|touching|no_?touch|silent|announce|name_hits|salvo)$`)
	shotsName  = regexp.MustCompile(`^(sh[o0]*t+s?|sohts|shost|shots_?(list|fired|taken)|hits|misses|moves)$`)
	spysubName = regexp.MustCompile(`^spy_?sub`)
)

// checkNames refuses a variable that would be dropped although its name says that it changes the answer.
func (vs *Vars) checkNames() error {
	for _, name := range slices.Sorted(maps.Keys(vs.values)) {
		switch v := vs.values[name]; {
		case slices.Contains(gameVariables[:], name) || v.empty():
		case ruleName.MatchString(name):
			return v.errorf("the role has no variable %s: remove it, and give the rules as flags, such as --size", textio.Quote(name))
		case shotsName.MatchString(name) && vs.values["shots"].Node == nil:
			return v.errorf("the role has no variable %s: write shots", textio.Quote(name))
		case spysubName.MatchString(name) && (vs.values[gameVariables[2]].Node == nil || vs.values[gameVariables[3]].Node == nil):
			return v.errorf("the role has no variable %s: write %s and %s", textio.Quote(name), gameVariables[2], gameVariables[3])
		}
	}
	return nil
}

func (vs *Vars) number(v value, what string) (n int, given bool, err error) {
	if v, err = vs.resolve(v); err != nil || v.empty() {
		return 0, false, err
	}
	if n, err = strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(v.Value), ".0")); err != nil {
		return 0, false, v.errorf("%s must be a whole number, not %s", what, textio.Quote(v.Value))
	}
	return n, true, nil
}

// cells reads a list of cells, or a string of them as -e gives it.
func (vs *Vars) cells(list value, what string) (cells []battleship.Cell, err error) {
	if list, err = vs.resolve(list); err != nil || list.empty() {
		return nil, err
	}
	for _, item := range list.oneOrMore() {
		if item, err = vs.resolve(item); err != nil {
			return nil, err
		}
		if item.Kind != yaml.ScalarNode {
			return nil, item.errorf("%s must be a list of cells, such as a1", what)
		}
		for name := range strings.FieldsFuncSeq(item.Value, partsCells) {
			cell, err := battleship.ParseCell(name)
			if err != nil {
				return nil, item.errorf("%s: %w", what, err)
			}
			if cells = append(cells, cell); len(cells) > maxCells {
				return nil, list.errorf("%s has more than %s cells", what, textio.Grouped(maxCells))
			}
		}
	}
	return cells, nil
}

// partsCells includes the marks of a list that has become a string, as "['a1', 'b2']" has.
func partsCells(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,[]'"`, r) }

func (vs *Vars) fleet(s *State) error {
	list, err := vs.resolve(vs.values["ships"])
	if err != nil {
		return err
	}
	if list.Node == nil {
		return fmt.Errorf("%s: ships is not defined: name the file that has it too, such as the role's defaults/main.yml",
			strings.Join(vs.sources, ", "))
	}
	ships := list.items()
	if len(ships) < 1 || len(ships) > battleship.MaxShips {
		return list.errorf("ships must be a list of 1 to %d ships, each with a name, a health and a location", battleship.MaxShips)
	}
	s.Rules.Fleet = nil
	for _, entry := range ships {
		name, placement, err := vs.ship(entry, &s.Rules)
		if err != nil {
			return err
		}
		s.Rules.Fleet = append(s.Rules.Fleet, battleship.Ship{Name: name, Size: int(placement.Size)})
		s.Fleet = append(s.Fleet, placement)
	}
	if err = s.Rules.Validate(); err == nil {
		err = s.Rules.CheckFleet(s.Fleet)
	}
	if wrong, ok := errors.AsType[*battleship.ShipError](err); ok {
		return ships[wrong.Ship].errorf("%w", err)
	}
	return err
}

func (vs *Vars) ship(entry value, rules *battleship.Rules) (name string, p battleship.Placement, err error) {
	fields, known := entry.entries(), []string{"name", "health", "location"}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(known, key) && !textio.IsLabel(key) && key != "<<" {
			return "", p, fields[key].errorf("%w", textio.UnknownKey("a ship", key, known))
		}
	}
	label, err := vs.resolve(fields["name"])
	if err != nil {
		return "", p, err
	}
	if label.empty() {
		return "", p, entry.errorf("a ship needs a name")
	}
	name = strings.TrimSpace(label.Value)
	ship := "ship " + textio.Quote(name)
	cells, err := vs.cells(fields["location"], "the location of "+ship)
	if err != nil {
		return "", p, err
	}
	if p, err = straighten(cells, rules); err != nil {
		return "", p, entry.errorf("%s %w", ship, err)
	}
	health, given, err := vs.number(fields["health"], "the health of "+ship)
	if given && health != len(cells) {
		err = fields["health"].errorf("%s has health %d, but %s: make them equal", ship, health, textio.Counted(len(cells), "cell"))
	}
	return name, p, err
}

// straighten finds the placement that has exactly these cells, which may come in any order.
func straighten(cells []battleship.Cell, rules *battleship.Rules) (p battleship.Placement, err error) {
	if len(cells) == 0 {
		return p, errors.New("has no location")
	}
	slices.Sort(cells)
	first, last := cells[0], cells[len(cells)-1]
	p = battleship.Placement{Start: first, Size: uint8(len(cells)), Down: first.Row() != last.Row()}
	for _, cell := range cells {
		if !rules.Contains(cell) {
			return p, fmt.Errorf("has %v, which is off the %dx%d board", cell, rules.Width, rules.Height)
		}
	}
	if slices.ContainsFunc(cells, func(c battleship.Cell) bool { return p.Down && c.Col() != first.Col() }) {
		return p, errors.New("is diagonal or bent: its cells must share a row or a column")
	}
	for i, cell := range cells {
		if cell < p.Cell(i) {
			return p, fmt.Errorf("lists %v twice", cell)
		} else if cell > p.Cell(i) {
			return p, fmt.Errorf("has a gap at %v", p.Cell(i))
		}
	}
	return p, nil
}

// ReadFleet returns the fleet in a file as placements for the ships of some rules, matched by name or else by size.
func ReadFleet(file string, rules battleship.Rules) ([]battleship.Placement, error) {
	var vars Vars
	if err := vars.ReadFile(file); err != nil {
		return nil, err
	}
	s := &State{Rules: rules}
	if err := vars.fleet(s); err != nil {
		return nil, err
	}
	fleet, used := make([]battleship.Placement, len(rules.Fleet)), 0
	for _, byName := range []bool{true, false} {
		for i, ship := range rules.Fleet {
			for j, p := range s.Fleet {
				if fleet[i].Size == 0 && int(p.Size) == ship.Size && (!byName || strings.EqualFold(ship.Name, s.Rules.Fleet[j].Name)) {
					fleet[i], s.Fleet[j] = p, battleship.Placement{}
					used++
				}
			}
		}
	}
	if used != len(fleet) || used != len(s.Fleet) {
		sizes := make([]string, len(s.Fleet))
		for i, ship := range s.Rules.Fleet {
			sizes[i] = strconv.Itoa(ship.Size)
		}
		return nil, fmt.Errorf("%s holds another fleet than this game's: add --fleet %s", file, strings.Join(sizes, ","))
	}
	return fleet, nil
}

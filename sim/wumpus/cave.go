package wumpus

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/playout/playout/board"
	"github.com/playout/playout/internal/textio"
)

// MaxCaveBytes is the size limit of a cave file: room for every tunnel among MaxRooms rooms, both ways.
const MaxCaveBytes = 16 << 20

// A Cave lists tunnels, each as the two rooms that it joins. Rooms count from 0.
type Cave [][2]int

// Rooms returns the number of rooms: one more than the highest that has a tunnel.
func (c Cave) Rooms() int {
	highest := -1
	for _, tunnel := range c {
		highest = max(highest, tunnel[0], tunnel[1])
	}
	return highest + 1
}

// Validate tells whether the cave is connected and every room has at least three tunnels.
func (c Cave) Validate() error { return c.check(0) }

// check names rooms by numbers that start at first.
func (c Cave) check(first int) error {
	if len(c) == 0 {
		return errors.New("the cave has no tunnels: write one on each line, as two room numbers such as 0 1")
	}
	for _, tunnel := range c {
		if err := checkTunnel(tunnel, MaxRooms-1); err != nil {
			return err
		}
	}
	graph := c.graph()
	for room, exits := range graph {
		if exits.Count() < 3 {
			return fmt.Errorf("room %d has %s: every room needs at least 3", room+first, textio.Counted(exits.Count(), "tunnel"))
		}
	}
	if room := slices.Index(graph.Distances(0), -1); room >= 0 {
		return fmt.Errorf("the cave is not connected: no way leads from room %d to room %d", first, room+first)
	}
	return nil
}

func checkTunnel(tunnel [2]int, highest int) error {
	for _, room := range tunnel {
		if room < 0 || room > highest {
			return fmt.Errorf("there is no room %d: a cave has at most %d rooms, numbered from 0", room, MaxRooms)
		}
	}
	if tunnel[0] == tunnel[1] {
		return fmt.Errorf("a tunnel joins room %d to itself", tunnel[0])
	}
	return nil
}

func (c Cave) graph() board.Graph {
	graph := board.NewGraph(c.Rooms())
	for _, tunnel := range c {
		graph.Join(tunnel[0], tunnel[1])
	}
	return graph
}

// ParseCave reads an edge list: on each line, the two rooms of a tunnel. Any punctuation may stand between them, # starts
// a comment, lines of words may come first as a header, and a tunnel may be listed twice. If no room 0 is named,
// the rooms are taken to count from 1, and renumbered is true: each is one lower in the cave than in the text.
func ParseCave(text string) (cave Cave, renumbered bool, err error) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		tunnel, found, err := parseTunnel(line, len(cave) == 0)
		if err != nil {
			return nil, false, fmt.Errorf("line %d: %w", number, err)
		}
		if found {
			cave = append(cave, [2]int{min(tunnel[0], tunnel[1]), max(tunnel[0], tunnel[1])})
		}
	}
	// One order for the same tunnels, so that a job does not depend on how its file was written.
	slices.SortFunc(cave, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	cave = slices.Compact(cave)

	first := 0
	if len(cave) > 0 && cave[0][0] == 1 {
		first = 1
		for i := range cave {
			cave[i] = [2]int{cave[i][0] - 1, cave[i][1] - 1}
		}
	}
	if err := cave.check(first); err != nil {
		return nil, false, err
	}
	return cave, first == 1, nil
}

func parseTunnel(line string, inHeader bool) (tunnel [2]int, found bool, err error) {
	line, _, _ = strings.Cut(line, "#")
	line = strings.TrimSpace(line)
	fields := strings.FieldsFunc(line, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`,;:|"'()[]{}<>`, r)
	})
	if len(fields) == 1 && !strings.HasPrefix(fields[0], "-") {
		fields = strings.FieldsFunc(fields[0], func(r rune) bool { return r == '-' })
	}
	fields = slices.DeleteFunc(fields, func(field string) bool { return strings.Trim(field, "-") == "" })
	// A pair with one number is a damaged tunnel, which must not pass for a header.
	if len(fields) == 0 || inHeader && !numeric(fields[0]) && (len(fields) != 2 || !numeric(fields[1])) {
		return tunnel, false, nil
	}
	if len(fields) > 2 && !numeric(fields[2]) {
		fields = fields[:2] // a label or attributes; a third number might be another room
	}
	if len(fields) != 2 {
		return tunnel, false, fmt.Errorf("%s is not a tunnel: write two room numbers, such as 0 1", textio.Quote(line))
	}
	for i, field := range fields {
		// Spreadsheets and data frames write whole numbers as 3.0.
		if tunnel[i], err = strconv.Atoi(strings.TrimSuffix(field, ".0")); err != nil {
			return tunnel, false, fmt.Errorf("%s is not a room number", textio.Quote(field))
		}
	}
	return tunnel, true, checkTunnel(tunnel, MaxRooms)
}

func numeric(field string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(field, "+-"))
	return unicode.IsDigit(first)
}

package ansible

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim/battleship"
)

// The columns of a table of shots, in the order that a table without a header has them.
const (
	cellColumn = iota
	resultColumn
	shipColumn
)

var columnNames = [...][]string{{"cell", "square", "target", "shot"}, {"result", "answer", "outcome"}, {"ship"}}

// firstField matches a line that starts with one word and a delimiter, where typed shots would have an answer first.
var firstField = regexp.MustCompile(`^[ "]*[\w#]*[ "]*([,;\t])`)

// typedShots reads shots as people type them, or as a table with one shot a row.
func typedShots(rules *battleship.Rules, text string) ([]battleship.Shot, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	match := firstField.FindStringSubmatch(strings.TrimLeft(text, " \n"))
	if match == nil {
		return rules.ParseShots(text)
	}
	shots, err := tableShots(rules, text, rune(match[1][0]))
	if err != nil && match[1] == "\t" { // a tab may also part a cell from its answer in typed shots
		if typed, typedErr := rules.ParseShots(text); typedErr == nil {
			return typed, nil
		}
	}
	return shots, err
}

func tableShots(rules *battleship.Rules, text string, delimiter rune) (shots []battleship.Shot, err error) {
	table := csv.NewReader(strings.NewReader(text))
	table.Comma, table.FieldsPerRecord, table.TrimLeadingSpace = delimiter, -1, delimiter != '\t'
	columns := []int{cellColumn, resultColumn, shipColumn}
	for first := true; ; {
		row, err := table.Read()
		if errors.Is(err, io.EOF) {
			return shots, nil
		} else if err != nil {
			return nil, err
		}
		if strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		}
		if first && slices.ContainsFunc(row, func(name string) bool { return columnNamed(name) == resultColumn }) {
			columns, err = readHeader(row)
		} else {
			var shot battleship.Shot
			shot, err = readRow(rules, row, columns)
			shots = append(shots, shot)
		}
		if line, _ := table.FieldPos(0); err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		first = false
	}
}

// columnNamed returns -1 for a name that no column has.
func columnNamed(name string) int {
	name = strings.ToLower(strings.TrimSpace(name))
	return slices.IndexFunc(columnNames[:], func(names []string) bool { return slices.Contains(names, name) })
}

func readHeader(row []string) (columns []int, err error) {
	for i := range row {
		row[i] = strings.ToLower(strings.TrimSpace(row[i]))
	}
	for _, name := range row {
		column := columnNamed(name)
		switch {
		case name == "shot" && slices.Contains(row, "cell"): // the shot's number
			column = -1
		case name == "game" || name == "player":
			return nil, fmt.Errorf("the table has a column %s: keep one player's shots of one game, and remove it", name)
		case column < 0 && name != "" && !textio.IsLabel(name):
			return nil, textio.UnknownKey("a table of shots", name, []string{"cell", "result", "ship"})
		case column >= 0 && slices.Contains(columns, column):
			return nil, fmt.Errorf("two columns give the %s: keep one", columnNames[column][0])
		}
		columns = append(columns, column)
	}
	return columns, nil
}

func readRow(rules *battleship.Rules, row []string, columns []int) (battleship.Shot, error) {
	var fields [len(columnNames)]string
	for i, field := range row {
		switch field = strings.TrimSpace(field); {
		case i >= len(columns) && field != "":
			return battleship.Shot{}, fmt.Errorf("%s is past the last column: give each shot a row, as in e5,miss", textio.Quote(field))
		case i < len(columns) && columns[i] >= 0:
			fields[columns[i]] = field
		}
	}
	return rules.ParseShot(fields[cellColumn], fields[resultColumn]+" "+fields[shipColumn])
}

// Package view shows Battleships boards, odds and reports, in a terminal and as pictures.
package view

import (
	"fmt"
	"image/color"
	"math"
	"strings"
	"unicode"

	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

// A tile is how one cell looks: a label of at most two characters on a colour.
type tile struct {
	label string
	fill  color.RGBA
	best  bool
}

// A Board is a titled grid, ready to be shown.
type Board struct {
	Title string
	rules *battleship.Rules
	tiles []tile
	span  int // the characters that a tile takes in a terminal
}

var (
	white = color.RGBA{255, 255, 255, 255}
	black = color.RGBA{0, 0, 0, 255}
	sea   = color.RGBA{214, 232, 245, 255}
	steel = color.RGBA{154, 164, 176, 255}

	marks = [...]tile{
		battleship.Miss: {label: "o", fill: color.RGBA{122, 168, 204, 255}},
		battleship.Hit:  {label: "X", fill: color.RGBA{70, 76, 86, 255}},
		battleship.Sunk: {label: "#", fill: color.RGBA{20, 22, 26, 255}},
	}
)

const key = "o miss, X hit, # the shot that sank a ship"

// Shots returns what an attacker sees.
func Shots(title string, rules *battleship.Rules, shots []battleship.Shot) *Board {
	b := &Board{Title: title, rules: rules, tiles: make([]tile, rules.Cells()), span: markSpan}
	for i := range b.tiles {
		b.tiles[i] = tile{label: ".", fill: sea}
	}
	b.mark(shots)
	return b
}

func (b *Board) mark(shots []battleship.Shot) {
	for _, shot := range shots {
		if shot.Result != battleship.Wasted {
			b.tiles[b.rules.Index(shot.Cell)] = marks[shot.Result]
		}
	}
}

// Fleet returns what a defender sees: each whole cell of a ship shows the ship's initial.
func Fleet(title string, rules *battleship.Rules, fleet []battleship.Placement, shots []battleship.Shot) *Board {
	b := Shots(title, rules, nil)
	for ship, p := range fleet {
		initial := unicode.ToLower([]rune(rules.Fleet[ship].Name)[0])
		if initial > unicode.MaxASCII || !unicode.IsLetter(initial) || initial == 'o' {
			initial = '='
		}
		for i := range int(p.Size) {
			b.tiles[rules.Index(p.Cell(i))] = tile{label: string(initial), fill: steel}
		}
	}
	b.mark(shots)
	return b
}

// Heat returns the chance of a hit on each unshot cell, in percent.
func Heat(title string, rules *battleship.Rules, shots []battleship.Shot, odds *shipodds.Odds) *Board {
	b, best := Shots(title, rules, nil), odds.Best()
	b.span = numberSpan
	for i, chance := range odds.Chance {
		if chance == 0 || len(best) == 0 {
			continue
		}
		label := fmt.Sprintf("%.0f", min(100*chance, 99))
		if chance == 1 && odds.Exact {
			label = "!!"
		}
		b.tiles[i] = tile{label: label, fill: heat(chance / odds.Chance[rules.Index(best[0])])}
	}
	for _, cell := range best {
		b.tiles[rules.Index(cell)].best = true
	}
	b.mark(shots)
	return b
}

// heat runs from pale yellow at 0 through orange to red at 1.
func heat(level float64) color.RGBA {
	stops := [...][3]float64{{255, 252, 224}, {254, 224, 139}, {250, 150, 70}, {205, 40, 40}}
	at := min(level, 1) * float64(len(stops)-1)
	low := min(int(at), len(stops)-2)
	mix := func(i int) uint8 {
		return uint8(math.Round(stops[low][i] + (stops[low+1][i]-stops[low][i])*(at-float64(low))))
	}
	return color.RGBA{mix(0), mix(1), mix(2), 255}
}

func (t tile) ink() color.RGBA {
	if 3*int(t.fill.R)+6*int(t.fill.G)+int(t.fill.B) < 1250 {
		return white
	}
	return black
}

// cube returns the nearest of the 216 colours that every colour terminal has.
func cube(c color.RGBA) int {
	level := func(v uint8) int { return max(int(v)-35, 0) / 40 }
	return 16 + 36*level(c.R) + 6*level(c.G) + level(c.B)
}

// Two standard boards of marks fit side by side in 80 columns.
const markSpan, numberSpan = 3, 4

func (b *Board) lines(colour bool) []string {
	header := "   "
	for x := range b.rules.Width {
		header += fmt.Sprintf("%*c ", b.span-1, 'a'+x)
	}
	lines := []string{fmt.Sprintf("   %-*s", b.rules.Width*b.span, b.Title), header}
	for y := range b.rules.Height {
		line := fmt.Sprintf("%2d ", y+1)
		for _, t := range b.tiles[y*b.rules.Width:][:b.rules.Width] {
			text := fmt.Sprintf("%*s ", b.span-1, t.label)
			if t.best {
				text = fmt.Sprintf("[%2s]", t.label)
			}
			if colour {
				text = fmt.Sprintf("\x1b[38;5;%d;48;5;%dm%s\x1b[0m", cube(t.ink()), cube(t.fill), text)
			}
			line += text
		}
		lines = append(lines, line)
	}
	if b.Title == "" {
		return lines[1:]
	}
	return lines
}

// Text returns boards of one size as lines of text: side by side if they fit in so many columns, else one above another.
func Text(colour bool, columns int, boards ...*Board) string {
	var lines []string
	for i, b := range boards {
		own := b.lines(colour)
		if i == 0 || len(boards)*(b.rules.Width*b.span+6) > columns {
			lines = append(lines, own...)
			continue
		}
		for y, line := range own {
			lines[y] += "   " + line
		}
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

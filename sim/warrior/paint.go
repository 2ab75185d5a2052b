package warrior

import (
	"fmt"
	"strings"
)

const squareSide = 48 // in the picture's units

var kindColours = [...]string{
	Sludge: "#4d8f3a", ThickSludge: "#2c5f22", Archer: "#b9601c", Wizard: "#7b45b3", Captive: "#8a7415",
}

// paint draws the true state as an SVG picture.
func (f *Floor) paint(s *State) string {
	const margin, caption, minWidth = 8, 28, 8 * squareSide
	var out strings.Builder
	floorWidth, floorHeight := f.level.Width*squareSide, f.level.Height*squareSide
	width, height := max(floorWidth, minWidth)+2*margin, floorHeight+2*margin+caption
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" `+
		`text-anchor="middle"><rect width="%[1]d" height="%[2]d" rx="6" fill="#30343c"/>`, width, height)
	fmt.Fprintf(&out, `<g transform="translate(%d %d)">`, (width-floorWidth)/2, margin)
	for y := range f.level.Height {
		for x := range f.level.Width {
			f.paintSquare(&out, s, Point{x, y})
		}
	}
	status := fmt.Sprintf("turn %d · health %d · points %d", s.turn, max(s.health, 0), s.points)
	if f.level.Dark {
		status += fmt.Sprintf(" · torch %d", s.torch)
	}
	if s.Ending() != Playing {
		status += " · " + s.Ending().String()
	}
	fmt.Fprintf(&out, `</g><text x="%d" y="%d" font-size="13" fill="#fff">%s</text></svg>`, width/2, height-12, status)
	return out.String()
}

func (f *Floor) paintSquare(out *strings.Builder, s *State, p Point) {
	here, ground := f.Position(s), "#f1ece0"
	sight := 1
	if s.torch > 0 {
		sight = Range
	}
	if f.level.Dark && (p.X != here.X && p.Y != here.Y || p.Distance(here) > sight) {
		ground = "#9c9a96"
	}
	fmt.Fprintf(out, `<g transform="translate(%d %d)"><rect x="-23.5" y="-23.5" width="47" height="47" fill="%s"/>`,
		p.X*squareSide+squareSide/2, p.Y*squareSide+squareSide/2, ground)
	if p == f.level.Stairs {
		out.WriteString(`<path d="M-21 21v-11h11v-10h10v-10h10v-11h11v42z" fill="#6c7686"><title>stairs</title></path>`)
	}
	if bit := f.cells[f.cellOf(p)].unit & s.present; bit != 0 {
		u := f.level.Units[lowest(bit)]
		paintUnit(out, u.Kind.Character(), kindColours[u.Kind], u.Facing, s.UnitHealth(lowest(bit)), u.Kind.MaxHealth())
		if bit&s.bound != 0 {
			out.WriteString(`<circle r="16" fill="none" stroke="#222" stroke-width="2" stroke-dasharray="3 3"/>`)
		}
		if u.Bomb > 0 {
			fmt.Fprintf(out, `<circle cx="15" cy="-15" r="8" fill="#c22"/>`+
				`<text x="15" y="-12" font-size="9" fill="#fff">%d</text>`, u.Bomb-s.Turn())
		}
	} else if p == here && s.health > 0 {
		paintUnit(out, '@', "#1f62c4", s.facing, s.Health(), MaxHealth)
	} else if p == here {
		out.WriteString(`<path d="M-12-12 12 12M12-12-12 12" stroke="#c22" stroke-width="5"/>`)
	}
	out.WriteString("</g>")
}

func paintUnit(out *strings.Builder, character byte, colour string, facing Facing, health, full int) {
	fmt.Fprintf(out, `<path d="M-6-12 0-19 6-12z" fill="%s" transform="rotate(%d)"/><circle r="14" fill="%[1]s"/>`+
		`<text y="5" font-size="16" font-weight="bold" fill="#fff">%[3]c</text>`+
		`<rect x="-18" y="19" width="36" height="3" fill="#c22"/><rect x="-18" y="19" width="%[4]d" height="3" fill="#2a4"/>`,
		colour, 90*int(facing), character, (36*health+full-1)/full)
}

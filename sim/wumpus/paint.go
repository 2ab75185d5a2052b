package wumpus

import (
	"fmt"
	"math"
	"math/cmplx"
	"strings"

	"github.com/playout/playout/internal/textio"
)

const (
	roomRadius   = 16
	legendHeight = 44

	tunnelColour   = "#cfc8ba"
	batColour      = "#cdb8ec"
	pitColour      = "#24211d"
	wumpusColour   = "#c62828"
	playerColour   = "#0072b2"
	impostorColour = "#d55e00"
	corpseColour   = "#8a8a8a"
	arrowColour    = "#00795a"
)

// A picture is an svg element under way.
type picture struct{ strings.Builder }

// Paint draws the cave, with everything in it, as SVG.
func (e *engine) Paint() string {
	l := floorPlanOf(e.wholeCave())
	var p picture
	fmt.Fprintf(&p, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %.0f %.0f" role="img" aria-label="The cave" `+
		`font-family="sans-serif" font-size="13" text-anchor="middle"><rect width="100%%" height="100%%" rx="8" fill="#f7f4ed"/>`,
		l.width, l.height+legendHeight)
	p.tunnels(l, l.tunnels, tunnelColour)
	var exits Cave
	for alive := e.alive; alive != 0; alive = alive.Rest() {
		room := e.players[alive.First()].room
		for _, exit := range e.exitsOf(room).AppendTo(nil) {
			exits = append(exits, [2]int{room, exit})
		}
	}
	p.tunnels(l, exits, playerColour)
	for room, at := range l.rooms {
		fill, ink := "#fff", "#444"
		if e.pits.Has(room) {
			fill, ink = pitColour, "#fff"
		} else if e.bats.Has(room) {
			fill = batColour
		}
		p.disc(at, roomRadius, fill, "#9c9484")
		p.text(at, ink, room)
		if e.loose[room] > 0 {
			p.arrow(at + complex(0, roomRadius+8))
		}
	}
	p.wumpus(l.rooms[e.wumpus], e.slayers != 0)
	e.paintPlayers(&p, l)
	p.legend(complex(24, l.height+legendHeight/2), e.impostors != 0)
	return p.String() + "</svg>"
}

// paintPlayers sets the players of a room around its edge.
func (e *engine) paintPlayers(p *picture, l *floorPlan) {
	for seat, me := range e.players {
		company := e.in(me.room, e.everyone)
		turn := float64((company & (1<<seat - 1)).Count()) / float64(max(company.Count(), 6))
		fill, state := playerColour, "holds"
		if !e.alive.Has(seat) {
			fill, state = corpseColour, "is dead, with"
		} else if e.impostors.Has(seat) {
			fill = impostorColour
		}
		fmt.Fprintf(p, "<g><title>Seat %d %s %s</title>", seat, state, textio.Counted(me.arrows, "arrow"))
		p.player(l.rooms[me.room]+cmplx.Rect(roomRadius+7, 2*math.Pi*turn-math.Pi/4), fill, seat)
		p.WriteString("</g>")
	}
}

func (p *picture) tunnels(l *floorPlan, tunnels Cave, colour string) {
	fmt.Fprintf(p, `<path stroke="%s" stroke-width="2" d="`, colour)
	for _, tunnel := range tunnels {
		from, to := l.rooms[tunnel[0]], l.rooms[tunnel[1]]
		fmt.Fprintf(p, "M%.0f %.0f %.0f %.0f", real(from), imag(from), real(to), imag(to))
	}
	p.WriteString(`"/>`)
}

func (p *picture) disc(at complex128, radius int, fill, edge string) {
	fmt.Fprintf(p, `<circle cx="%.0f" cy="%.0f" r="%d" fill="%s" stroke="%s"/>`, real(at), imag(at), radius, fill, edge)
}

func (p *picture) text(at complex128, ink string, text any) {
	fmt.Fprintf(p, `<text x="%.0f" y="%.0f" fill="%s">%v</text>`, real(at), imag(at)+5, ink, text)
}

func (p *picture) player(at complex128, fill string, label any) {
	p.disc(at, 12, fill, "#fff")
	p.text(at, "#fff", label)
}

func (p *picture) arrow(at complex128) {
	fmt.Fprintf(p, `<path d="M%.0f %.0fh22m-7-5 7 5-7 5" fill="none" stroke="%s" stroke-width="2.5"/>`, real(at)-11, imag(at), arrowColour)
}

// wumpus rings a room, with a broken line once the Wumpus is dead.
func (p *picture) wumpus(at complex128, dead bool) {
	dashes := "none"
	if dead {
		dashes = "4"
	}
	fmt.Fprintf(p, `<circle cx="%.0f" cy="%.0f" r="%d" fill="none" stroke="%s" stroke-width="5" stroke-dasharray="%s"/>`,
		real(at), imag(at), roomRadius+2, wumpusColour, dashes)
	p.player(at+cmplx.Rect(roomRadius+8, -3*math.Pi/4), wumpusColour, "W")
}

func (p *picture) legend(at complex128, hasImpostors bool) {
	entry := func(name, fill, label string) {
		if fill == arrowColour {
			p.arrow(at)
		} else {
			p.player(at, fill, label)
		}
		fmt.Fprintf(p, `<text x="%.0f" y="%.0f" fill="#444" text-anchor="start">%s</text>`, real(at)+17, imag(at)+5, name)
		at += complex(float64(50+7*len(name)), 0)
	}
	entry("seat", playerColour, "0")
	if hasImpostors {
		entry("impostor", impostorColour, "0")
	}
	entry("dead", corpseColour, "0")
	entry("Wumpus", wumpusColour, "W")
	entry("pit", pitColour, "")
	entry("bats", batColour, "")
	entry("loose arrows", arrowColour, "")
}

package battleship

import (
	"fmt"
	"strings"
)

// Paint draws the waters that each seat shoots at, with the ships, the shots, a ring round the latest, and a dashed one
// round each shot of a volley that is still being aimed.
func (e *Engine) Paint() string {
	const cell, left, top = 24, 28, 44
	seats := 1
	if e.settings.Duel {
		seats = 2
	}
	width, height := max(e.settings.Width*cell, 150)+2*left, e.settings.Height*cell+top+8
	var svg strings.Builder
	draw := func(format string, args ...any) { fmt.Fprintf(&svg, format, args...) }
	draw(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="11" text-anchor="middle">`,
		seats*width, height)
	draw(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	for seat := range seats {
		waters, fired, across, down := e.Target(seat), e.Fired(seat), e.settings.Width*cell, e.settings.Height*cell
		draw(`<g transform="translate(%d %d)">`, seat*width+left, top)
		draw(`<text y="-26" font-size="13" text-anchor="start">%sshots %d, afloat %d</text>`,
			either(e.settings.Duel, fmt.Sprintf("Seat %d: ", seat), ""), len(fired), waters.afloat)
		draw(`<rect width="%d" height="%d" fill="#dcecf7"/>`, across, down)
		for x := range e.settings.Width {
			draw(`<text x="%d" y="-6">%c</text><path d="M%d 0v%d" stroke="#fff"/>`, x*cell+cell/2, 'a'+x, x*cell, down)
		}
		for y := range e.settings.Height {
			draw(`<text x="-12" y="%d">%d</text><path d="M0 %dh%d" stroke="#fff"/>`, y*cell+16, y+1, y*cell, across)
		}
		for ship, p := range waters.Fleet() {
			if e.unplaced == 2 || e.unplaced == 1 && e.mover == 1-seat {
				break // its owner has yet to place it
			}
			draw(`<rect x="%d" y="%d" width="%d" height="%d" rx="9" fill="%s"/>`, p.Start.Col()*cell+2, p.Start.Row()*cell+2,
				(p.End().Col()-p.Start.Col()+1)*cell-4, (p.End().Row()-p.Start.Row()+1)*cell-4,
				either(waters.health[ship] == 0, "#3d434b", "#9aa4b0"))
		}
		for i, shot := range fired {
			x, y := shot.Cell.Col()*cell+cell/2, shot.Cell.Row()*cell+cell/2
			if shot.Struck() {
				draw(`<circle cx="%d" cy="%d" r="6" fill="#e5432e"/>`, x, y)
			} else if shot.Result == Miss {
				draw(`<circle cx="%d" cy="%d" r="3" fill="#3b78a8"/>`, x, y)
			}
			if i == len(fired)-1 && e.settings.Contains(shot.Cell) {
				draw(`<circle cx="%d" cy="%d" r="10" fill="none" stroke="#f0a500" stroke-width="2"/>`, x, y)
			}
		}
		for _, aimed := range e.pending {
			if seat == e.mover && e.settings.Contains(aimed) {
				draw(`<circle cx="%d" cy="%d" r="7" fill="none" stroke="#222" stroke-dasharray="3 2"/>`,
					aimed.Col()*cell+cell/2, aimed.Row()*cell+cell/2)
			}
		}
		draw(`</g>`)
	}
	return svg.String() + "</svg>"
}

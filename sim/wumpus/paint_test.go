package wumpus

import (
	"encoding/xml"
	"strconv"
	"strings"
	"testing"
)

func TestPaintShowsEachRoomApartWithWhatIsInIt(t *testing.T) {
	for _, rooms := range []int{20, 50, 200} {
		settings := Standard(AU, 5)
		settings.Rooms = rooms
		e := newEngine(newRules(settings))
		for game := range uint64(3) {
			e.Reset(1, game)
			var svg struct {
				Circles []struct {
					Fill string `xml:"fill,attr"`
				} `xml:"circle"`
				Labels  []string `xml:"text"`
				Players []string `xml:"g>title"`
			}
			if err := xml.NewDecoder(strings.NewReader(e.Paint())).Decode(&svg); err != nil || len(svg.Players) != 5 {
				t.Fatalf("%d players are drawn (%v)", len(svg.Players), err)
			}
			plan := floorPlanOf(e.wholeCave())
			for room, at := range plan.rooms {
				fill := svg.Circles[room].Fill
				if svg.Labels[room] != strconv.Itoa(room) || (fill == pitColour) != e.pits.Has(room) || (fill == batColour) != e.bats.Has(room) {
					t.Errorf("room %d is drawn as %s in %s", room, svg.Labels[room], fill)
				}
				if inside := min(real(at), imag(at), plan.width-real(at), plan.height-imag(at)); !(inside > roomRadius) {
					t.Errorf("room %d of %d is at %v", room, rooms, at)
				}
				for other := range room {
					if length(at-plan.rooms[other]) < 2*roomRadius {
						t.Errorf("rooms %d and %d of %d overlap", room, other, rooms)
					}
				}
			}
		}
	}
}

package wumpus

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/playout/playout/board"
	"github.com/playout/playout/rng"
)

// roomGap is the least distance that the layout seeks between the middles of two rooms.
const roomGap = 66

// A floorPlan places the rooms of a cave in a picture. Points are complex numbers, for their arithmetic.
type floorPlan struct {
	tunnels       Cave
	width, height float64
	rooms         []complex128
}

// lastFloorPlan saves laying out one cave again for each round of a replay.
var lastFloorPlan atomic.Pointer[floorPlan]

func floorPlanOf(cave board.Graph) *floorPlan {
	var tunnels Cave
	for room, exits := range cave {
		for _, other := range exits.AppendTo(nil) {
			if room < other {
				tunnels = append(tunnels, [2]int{room, other})
			}
		}
	}
	if l := lastFloorPlan.Load(); l != nil && slices.Equal(l.tunnels, tunnels) {
		return l
	}
	side := roomGap * math.Sqrt(float64(max(len(cave), 36)))
	l := &floorPlan{tunnels: tunnels, width: math.Round(1.85 * side), height: math.Round(1.3 * side), rooms: untangled(cave)}
	l.stretch()
	l.spread()
	lastFloorPlan.Store(l)
	return l
}

func length(z complex128) float64 { return max(math.Sqrt(real(z)*real(z)+imag(z)*imag(z)), 1e-9) }

// nudge moves two rooms along the line between them, a share of the way to a wanted distance.
func nudge(a, b *complex128, wanted, share float64) {
	move := (*a - *b) * complex(share*(1-wanted/length(*a-*b))/2, 0)
	*a, *b = *a-move, *b+move
}

// untangled makes distances in the plane follow those through the tunnels, by the stochastic gradient descent of Zheng,
// Pawar and Goodman (2018).
func untangled(cave board.Graph) []complex128 {
	random, rooms, distances := rng.New(0), make([]complex128, len(cave)), make([][]int, len(cave))
	var pairs [][2]int
	for room := range rooms {
		rooms[room], distances[room] = complex(random.Float64(), random.Float64()), cave.Distances(room)
		for other := range room {
			pairs = append(pairs, [2]int{room, other})
		}
	}
	for step := 100.0; step > 0.05; step *= 0.8 {
		rng.Shuffle(&random, pairs)
		for _, pair := range pairs {
			distance := float64(distances[pair[0]][pair[1]])
			nudge(&rooms[pair[0]], &rooms[pair[1]], distance, min(step/(distance*distance), 1))
		}
	}
	return rooms
}

func (l *floorPlan) stretch() {
	left, right, top, bottom := math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for _, at := range l.rooms {
		left, right, top, bottom = min(left, real(at)), max(right, real(at)), min(top, imag(at)), max(bottom, imag(at))
	}
	for room, at := range l.rooms {
		l.rooms[room] = complex((real(at)-left)/(right-left)*l.width, (imag(at)-top)/(bottom-top)*l.height)
	}
}

// spread moves rooms apart, and off the tunnels of other rooms, where they would seem to be joined to them.
func (l *floorPlan) spread() {
	const rounds, margin, maxToClear = 60, roomGap * 0.6, 50_000
	for round := range rounds {
		for room := range l.rooms {
			at := &l.rooms[room]
			if round < rounds-5 && len(l.rooms)*len(l.tunnels) <= maxToClear {
				l.clearOfTunnels(room)
			}
			for other := range room {
				if length(*at-l.rooms[other]) < roomGap {
					nudge(at, &l.rooms[other], roomGap, 1)
				}
			}
		}
		for room, at := range l.rooms {
			l.rooms[room] = complex(min(max(real(at), margin), l.width-margin), min(max(imag(at), margin), l.height-margin))
		}
	}
}

func (l *floorPlan) clearOfTunnels(room int) {
	const clearance = roomRadius + 8
	for _, tunnel := range l.tunnels {
		from, to := &l.rooms[tunnel[0]], &l.rooms[tunnel[1]]
		along := real((l.rooms[room] - *from) / (*to - *from))
		nearest := *from + complex(along, 0)*(*to-*from)
		if tunnel[0] != room && tunnel[1] != room && along > 0 && along < 1 && length(l.rooms[room]-nearest) < clearance {
			moved := nearest
			nudge(&l.rooms[room], &moved, clearance, 1)
			*from, *to = *from+moved-nearest, *to+moved-nearest
		}
	}
}

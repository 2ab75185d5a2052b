package doom

import (
	"math"
	"slices"
)

// MaxDistance is longer than any line on any map.
const MaxDistance = 2048

// A Ray tells what lies first in one direction: a solid wall, or the square of a living monster, a missile or an item.
// The rays divide the field of view into equal angles, and each runs through the middle of its own.
type Ray struct {
	Kind     Kind    `json:"kind"`
	Distance float64 `json:"distance"`
}

const fanSectors = 1024

// A fan holds the rays' directions as the player sees them. It finds the few rays that a segment can cross, so that
// the work grows with what is in view and not with rays times walls.
type fan struct {
	directions []point
	firstRay   [fanSectors + 2]uint16 // the first ray in or after each sector
	narrow     bool                   // the view spans less than half a turn
}

func newFan(rays int, fieldOfView float64) *fan {
	f := &fan{directions: make([]point, rays), narrow: fieldOfView < 180}
	for i := range f.directions {
		f.directions[i] = unitPoint(fieldOfView * float64(rays-1-2*i) / float64(2*rays))
		for later := sectorOf(f.directions[i]) + 1; later < len(f.firstRay); later++ {
			f.firstRay[later]++
		}
	}
	return f
}

// sectorOf numbers directions clockwise from straight behind. It grows with the angle, and needs no arctangent.
func sectorOf(p point) int {
	size := math.Abs(p.x) + math.Abs(p.y)
	turn := math.Copysign(1-p.x/size, p.y) // 0 ahead, 2 behind on the left, -2 behind on the right
	return int((2 - turn) * (fanSectors / 4))
}

// cast shortens the rays that cross a segment, whose ends are given from left to right as the player sees them.
func (f *fan) cast(rays []Ray, left, right point, kind Kind) {
	first, last := sectorOf(left), sectorOf(right)
	from, to := int(f.firstRay[max(first-1, 0)]), int(f.firstRay[min(last+2, fanSectors+1)])
	if first > last { // the segment passes behind the player
		from, to = 0, len(rays)
	}
	along := right.minus(left)
	moment := left.cross(along)
	for i := from; i < to; i++ {
		// Two walls that meet compute the same number for their common end, so no ray slips between them.
		if d := f.directions[i]; d.cross(left) >= 0 && d.cross(right) <= 0 {
			if distance := moment / d.cross(along); distance < rays[i].Distance {
				rays[i] = Ray{kind, distance}
			}
		}
	}
}

// outOfView reports whether a point lies more than a margin beyond the left and the right edge of a narrow view.
func outOfView(edge, p point, margin float64) (left, right bool) {
	ahead, aside := float64(edge.y*p.x), float64(edge.x*p.y)
	return aside-ahead > margin, -aside-ahead > margin
}

// castRays gives what testing each ray against each wall and thing would.
//
//  1. It drops walls that face away, and whatever lies behind or beside a narrow view, which no ray can meet.
//  2. For each other segment, the fan gives the rays between its ends, with a sector to spare on each side.
//  3. Only those get the exact test, and each keeps its nearest hit.
func (e *Env) castRays(rays []Ray) []Ray {
	f, edge := e.rules.fan, e.rules.viewEdge
	rays = slices.Grow(rays, len(f.directions))[:len(f.directions)]
	for i := range rays {
		rays[i] = Ray{Nothing, MaxDistance}
	}
	eye, ahead := e.player.at.point(), e.viewDirection()
	for i := range e.level.faces {
		from, to := e.level.faces[i].from.minus(eye), e.level.faces[i].to.minus(eye)
		if from.cross(to) >= 0 {
			continue
		}
		if from, to = from.seenAlong(ahead), to.seenAlong(ahead); !f.narrow || from.x > 0 || to.x > 0 {
			f.cast(rays, from, to, Wall)
		}
	}
	for kind, at := range e.sensedThings {
		centre, radius := at.point().minus(eye), normalTraits[kind].radius.units()
		if left, right := outOfView(edge, centre.seenAlong(ahead), 1.5*radius); f.narrow && (left || right) {
			continue
		}
		// Of a square's sides, taken counterclockwise, those that face the eye run from left to right.
		w, s, east, n := centre.x-radius, centre.y-radius, centre.x+radius, centre.y+radius
		if w > 0 {
			f.cast(rays, point{w, n}.seenAlong(ahead), point{w, s}.seenAlong(ahead), kind)
		} else if east < 0 {
			f.cast(rays, point{east, s}.seenAlong(ahead), point{east, n}.seenAlong(ahead), kind)
		}
		if s > 0 {
			f.cast(rays, point{w, s}.seenAlong(ahead), point{east, s}.seenAlong(ahead), kind)
		} else if n < 0 {
			f.cast(rays, point{east, n}.seenAlong(ahead), point{w, n}.seenAlong(ahead), kind)
		}
	}
	return rays
}

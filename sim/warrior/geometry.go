package warrior

import "fmt"

// A Point is a square: X counts eastward and Y southward, both from 0.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

func (p Point) String() string { return fmt.Sprintf("%d,%d", p.X, p.Y) }

// Step returns the square n steps away.
func (p Point) Step(toward Facing, n int) Point {
	step := &steps[toward&3]
	return Point{p.X + n*step.X, p.Y + n*step.Y}
}

var steps = [4]Point{North: {0, -1}, East: {1, 0}, South: {0, 1}, West: {-1, 0}}

// Distance returns the number of steps to q, ignoring units.
func (p Point) Distance(q Point) int { return abs(p.X-q.X) + abs(p.Y-q.Y) }

// Bearing returns the way to q. Diagonals resolve vertically, and p itself counts as north.
func (p Point) Bearing(q Point) Facing {
	dx, dy := q.X-p.X, q.Y-p.Y
	switch {
	case dx > abs(dy):
		return East
	case -dx > abs(dy):
		return West
	case dy > 0:
		return South
	}
	return North
}

func abs(n int) int { return max(n, -n) }

// A Facing is a point of the compass.
type Facing uint8

// The facings, clockwise.
const (
	North Facing = iota
	East
	South
	West
)

var facingNames = []string{"north", "east", "south", "west"}

func (f Facing) String() string { return facingNames[f&3] }

// MarshalText returns the facing's name.
func (f Facing) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// Turn returns the facing that lies in a direction from f.
func (f Facing) Turn(d Direction) Facing { return (f + Facing(d)) & 3 }

// DirectionOf returns the direction in which g lies from f.
func (f Facing) DirectionOf(g Facing) Direction { return Direction(g-f) & 3 }

// A Direction is relative to a facing.
type Direction uint8

// The directions, clockwise.
const (
	Forward Direction = iota
	Right
	Backward
	Left
)

var directionNames = []string{"forward", "right", "backward", "left"}

func (d Direction) String() string { return directionNames[d&3] }

package warrior

// A Space is what a sense tells of one square. The zero Space was not sensed, and answers no to everything.
type Space uint32

const (
	kindBits Space = 7
	knownBit Space = 1 << (iota + 2)
	wallBit
	stairsBit
	boundBit
	tickingBit

	// A location is two bytes, x and y, each raised by locationBias so that a location is never zero.
	locationShift       = 16
	locationBias        = Range + 1
	locationBits  Space = 0xffff << locationShift
)

func spaceAt(p Point) Space {
	return knownBit | Space(p.X+locationBias)<<locationShift | Space(p.Y+locationBias)<<(locationShift+8)
}

func (s Space) point() Point {
	return Point{int(s>>locationShift&0xff) - locationBias, int(s>>(locationShift+8)) - locationBias}
}

// Known reports whether the square was sensed.
func (s Space) Known() bool { return s&knownBit != 0 }

// Wall reports whether the square is outside the floor.
func (s Space) Wall() bool { return s&wallBit != 0 }

// Empty reports whether the warrior could walk onto the square. Free stairs are empty.
func (s Space) Empty() bool { return s&(knownBit|wallBit|kindBits) == knownBit }

// Stairs reports whether the stairs are there, under a unit or not.
func (s Space) Stairs() bool { return s&stairsBit != 0 }

// Enemy reports whether a unit that is not bound is there.
func (s Space) Enemy() bool { return s&kindBits != 0 && s&boundBit == 0 }

// Captive reports whether a bound unit is there. As in the gem, a bound enemy counts.
func (s Space) Captive() bool { return s&boundBit != 0 }

// Ticking reports whether a unit with a bomb is there.
func (s Space) Ticking() bool { return s&tickingBit != 0 }

// Kind returns the kind of unit that is there, or Nobody.
func (s Space) Kind() Kind { return Kind(s & kindBits) }

// Location returns the square's place. There is none in the dark.
func (s Space) Location() (p Point, ok bool) { return s.point(), s&locationBits != 0 }

// Character returns the square's character on a map.
func (s Space) Character() byte {
	if s.Kind() == Nobody && s.Stairs() {
		return '>'
	}
	return s.Kind().Character()
}

// String returns the unit's name, or "wall", or "nothing".
func (s Space) String() string {
	if s.Wall() {
		return "wall"
	}
	return s.Kind().String()
}

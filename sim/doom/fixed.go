package doom

import "math"

// A fixed is a number with 16 bits after the point.
type fixed int32

const (
	fractionBits       = 16
	one          fixed = 1 << fractionBits
)

func toFixed(units float64) fixed { return fixed(math.Round(float64(units * float64(one)))) }

func (f fixed) units() float64 { return float64(float64(f) / float64(one)) }

func (f fixed) times(g fixed) fixed { return fixed(int64(f) * int64(g) >> fractionBits) }

func (f fixed) abs() fixed { return max(f, -f) }

// ratio returns a/b, rounded toward zero.
func ratio(a, b int64) fixed { return fixed(float64(a) / float64(b) * float64(one)) }

// A vec is a place or a displacement.
type vec struct{ x, y fixed }

func (v vec) plus(w vec) vec    { return vec{v.x + w.x, v.y + w.y} }
func (v vec) minus(w vec) vec   { return vec{v.x - w.x, v.y - w.y} }
func (v vec) times(f fixed) vec { return vec{v.x.times(f), v.y.times(f)} }
func (v vec) dot(w vec) int64   { return int64(v.x)*int64(w.x) + int64(v.y)*int64(w.y) }

// isZero reads the components one by one. Comparing the pair reads both at once, which stalls after they were written.
func (v vec) isZero() bool { return v.x|v.y == 0 }

// cross is positive if w points to the left of v.
func (v vec) cross(w vec) int64 { return int64(v.x)*int64(w.y) - int64(v.y)*int64(w.x) }

// span is the larger component: two squares overlap if it is below the sum of their radii.
func (v vec) span() fixed { return max(v.x.abs(), v.y.abs()) }

// within is span() < limit with one branch, for a limit above 0.
func (v vec) within(limit fixed) bool {
	return max(uint32(v.x+limit-1), uint32(v.y+limit-1)) < uint32(2*limit-1)
}

// approxLength is the estimate of length by which monsters decide.
func (v vec) approxLength() fixed {
	x, y := v.x.abs(), v.y.abs()
	return max(x, y) + min(x, y)/2
}

// length is in 65,536ths of a unit.
func (v vec) length() float64 { return math.Sqrt(float64(v.dot(v))) }

// bearing returns the direction of v.
func (v vec) bearing() angle {
	return angle(int32(math.Round(float64(degreesOf(float64(v.x), float64(v.y)) * (fullTurn / 360.0)))))
}

// A point is a place in map units.
type point struct{ x, y float64 }

func (p point) vec() vec   { return vec{toFixed(p.x), toFixed(p.y)} }
func (v vec) point() point { return point{v.x.units(), v.y.units()} }

func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) dot(q point) float64   { return float64(p.x*q.x) + float64(p.y*q.y) }
func (p point) cross(q point) float64 { return float64(p.x*q.y) - float64(p.y*q.x) }

// seenAlong turns p into the frame of someone who faces along a unit vector: x is ahead and y is to the left.
func (p point) seenAlong(ahead point) point { return point{ahead.dot(p), ahead.cross(p)} }

// An angle counts 65,536 steps to the turn, and wraps round.
type angle uint16

const (
	fullTurn    = 1 << 16
	halfTurn    = fullTurn / 2
	quarterTurn = fullTurn / 4
	eighthTurn  = fullTurn / 8
)

func toAngle(degrees int) angle { return angle(degrees * fullTurn / 360) }

func (a angle) degrees() float64 { return float64(float64(a) * (360.0 / fullTurn)) }

// heading returns the unit vector of an angle, as coarse as Doom's own.
func (a angle) heading() vec { return vec{sines[(a+quarterTurn)>>3], sines[a>>3]} }

// sines has 8,192 steps to the turn. As in ViZDoom, the falling quarters run one step ahead, which bends a walk enough
// to show in a long trace.
var sines = func() (table [8192]fixed) {
	for i := range 2048 {
		table[i] = fixed(sine(float64(float64(i)*(360.0/8192))) * float64(one))
		table[4095-i] = table[i]
	}
	table[2048] = one
	for i := range 4096 {
		table[4096+i] = -table[i]
	}
	return table
}()

// sine takes degrees from -270 to 270. The library's sine differs between processors in its last bits.
func sine(degrees float64) float64 {
	if math.Abs(degrees) > 90 {
		degrees = math.Copysign(180, degrees) - degrees
	}
	x := float64(degrees * (math.Pi / 180))
	square, sum := float64(x*x), 1.0
	for n := 20.0; n > 0; n -= 2 {
		sum = 1 - float64(square*sum)/float64(n*(n+1))
	}
	return float64(x * sum)
}

// unitPoint takes degrees from -180 to 180.
func unitPoint(degrees float64) point { return point{sine(90 - degrees), sine(degrees)} }

const tangentSteps = 16

// arctangents holds, in degrees, those of 0, 1/16, ... 1. They are summed by Euler's series.
var arctangents = func() (table [tangentSteps + 1]float64) {
	for step := range table {
		scale := float64(tangentSteps*tangentSteps + step*step)
		term := float64(tangentSteps*step) / scale
		for n := 1; n < 64; n++ {
			table[step] += float64(term * (180 / math.Pi))
			term = float64(term*float64(2*n*step*step)) / float64(float64(2*n+1)*scale)
		}
	}
	return table
}()

// magnitude is math.Abs for a sign that can be predicted. On amd64 that takes a slow way through an integer register.
func magnitude(x float64) float64 {
	if x < 0 {
		return -x
	}
	return x
}

// degreesOf returns the direction of (x, y), from -180 to 180.
func degreesOf(x, y float64) float64 {
	small, large := magnitude(y), magnitude(x)
	steep := small > large
	if steep {
		small, large = large, small
	}
	if large == 0 {
		return 0
	}
	// What is left after the nearest tabled tangent is so small that five terms of the series are enough.
	tangent := small / large
	step := math.Floor(float64(tangent*tangentSteps) + 0.5)
	tabled := float64(step / tangentSteps)
	rest := (tangent - tabled) / (1 + float64(tangent*tabled))
	square := float64(rest * rest)
	series := 1 - float64(square*(1.0/3-float64(square*(1.0/5-float64(square*(1.0/7-float64(square*(1.0/9))))))))
	degrees := arctangents[int(step)] + float64(rest*series*(180/math.Pi))
	if steep {
		degrees = 90 - degrees
	}
	if x < 0 {
		degrees = 180 - degrees
	}
	if y < 0 {
		return -degrees
	}
	return degrees
}

// wrapDegrees brings an angle from within a turn of the range to above -180 and up to 180.
func wrapDegrees(degrees float64) float64 {
	switch {
	case degrees > 180:
		return degrees - 360
	case degrees <= -180:
		return degrees + 360
	}
	return degrees
}

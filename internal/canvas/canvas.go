// Package canvas draws one picture as SVG or as PNG.
package canvas

// A Point is measured in a picture's own units, with y growing downward.
type Point struct{ X, Y float64 }

// Plus returns the point moved by a multiple of a vector.
func (p Point) Plus(vector Point, times float64) Point {
	return Point{p.X + vector.X*times, p.Y + vector.Y*times}
}

// A Canvas is a format of picture. Colours are written as #rrggbb.
type Canvas interface {
	Line(from, to Point, width float64, colour string)
	Polygon(colour string, corners ...Point)
	Disc(centre Point, radius float64, colour string)
	// Text writes with the middle of its baseline at a point.
	Text(at Point, text string, size float64, colour string)
}

// Rectangle fills the area between two corners.
func Rectangle(c Canvas, low, high Point, colour string) {
	c.Polygon(colour, low, Point{high.X, low.Y}, high, Point{low.X, high.Y})
}

// A Picture is a drawing on white.
type Picture struct {
	Title    string
	Min, Max Point
	Scale    float64 // pixels for a unit
	Bold     bool
	Draw     func(Canvas)
}

func (p Picture) size() Point { return p.Max.Plus(p.Min, -1) }

package canvas

import (
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/colornames"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
)

// An element is a node of an SVG document.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []element  `xml:",any"`
}

// attributes are an element's own, and those that it inherits.
type attributes map[string]string

var (
	inherited   = regexp.MustCompile(`^(fill|stroke|font|text)`)
	svgNumber   = regexp.MustCompile(`[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?`)
	svgCall     = regexp.MustCompile(`(\w+)\(([^)]*)\)`)
	pathCommand = regexp.MustCompile(`[A-DF-Za-df-z][^A-DF-Za-df-z]*`)
)

func numbersIn(text string) (numbers []float64) {
	for _, word := range svgNumber.FindAllString(text, -1) {
		number, _ := strconv.ParseFloat(word, 64)
		numbers = append(numbers, number)
	}
	return numbers
}

func (a attributes) number(name string) float64 { return append(numbersIn(a[name]), 0)[0] }

type svgDrawing struct {
	*gg.Context
	box      []float64 // the viewBox
	scale    float64
	typeface *opentype.Font
	faces    map[float64]font.Face
}

// DrawSVG fits a picture into a white sheet. It knows what the games' pictures use: g, rect, circle, line, text and paths of
// straight lines, moved or turned, in plain colours. Any other shape is an error.
func DrawSVG(sheet *image.RGBA, svg string) (err error) {
	var root element
	if err := xml.Unmarshal([]byte(svg), &root); err != nil {
		return err
	}
	defaults := attributes{"fill": "#000", "stroke": "none", "stroke-width": "1", "font-size": "16"}
	d := &svgDrawing{Context: gg.NewContextForRGBA(sheet), box: numbersIn(defaults.with(root)["viewBox"]), faces: map[float64]font.Face{}}
	if len(d.box) != 4 || min(d.box[2], d.box[3]) <= 0 {
		return errors.New("it has no viewBox")
	}
	if d.typeface, err = opentype.Parse(goregular.TTF); err != nil {
		return err
	}
	width, height := float64(d.Width()), float64(d.Height())
	d.scale = min(width/d.box[2], height/d.box[3])
	d.SetColor(colornames.White)
	d.Clear()
	d.SetLineCapButt()
	d.Translate(width/2, height/2)
	d.Scale(d.scale, d.scale)
	d.Translate(-d.box[0]-d.box[2]/2, -d.box[1]-d.box[3]/2)
	return d.draw(root, defaults)
}

func (a attributes) with(e element) attributes {
	own := maps.Clone(a)
	maps.DeleteFunc(own, func(name, _ string) bool { return !inherited.MatchString(name) })
	for _, attribute := range e.Attributes {
		own[attribute.Name.Local] = attribute.Value
	}
	return own
}

func (d *svgDrawing) draw(e element, outer attributes) (err error) {
	a := outer.with(e)
	d.Push()
	defer d.Pop()
	for _, call := range svgCall.FindAllStringSubmatch(a["transform"], -1) {
		switch by := append(numbersIn(call[2]), 0, 0, 0); call[1] {
		case "translate":
			d.Translate(by[0], by[1])
		case "rotate":
			d.RotateAbout(gg.Radians(by[0]), by[1], by[2])
		default:
			return fmt.Errorf("it has the transform %s", call[1])
		}
	}
	switch e.XMLName.Local {
	case "svg", "g":
		for i := 0; i < len(e.Children) && err == nil; i++ {
			err = d.draw(e.Children[i], a)
		}
		return err
	case "title", "desc":
		return nil
	case "text":
		return d.text(e.Text, a)
	case "rect":
		d.DrawRoundedRectangle(a.number("x"), a.number("y"), d.length(a, "width", 2), d.length(a, "height", 3), a.number("rx"))
	case "circle":
		d.DrawCircle(a.number("cx"), a.number("cy"), a.number("r"))
	case "line":
		d.DrawLine(a.number("x1"), a.number("y1"), a.number("x2"), a.number("y2"))
	case "path":
		err = d.path(a["d"])
	default:
		err = fmt.Errorf("it has the element %s", e.XMLName.Local)
	}
	d.paint(a)
	return err
}

func (d *svgDrawing) length(a attributes, name string, side int) float64 {
	if strings.HasSuffix(a[name], "%") {
		return a.number(name) / 100 * d.box[side]
	}
	return a.number(name)
}

func (d *svgDrawing) use(colour string) (visible bool) {
	if named, ok := colornames.Map[colour]; ok {
		d.SetColor(named)
	} else {
		d.SetHexColor(colour)
	}
	return colour != "none"
}

func (d *svgDrawing) paint(a attributes) {
	if d.use(a["fill"]) {
		d.FillPreserve()
	}
	if d.use(a["stroke"]) {
		dashes := numbersIn(a["stroke-dasharray"])
		for i := range dashes {
			dashes[i] *= d.scale
		}
		d.SetDash(dashes...)
		d.SetLineWidth(a.number("stroke-width") * d.scale)
		d.StrokePreserve()
	}
	d.ClearPath()
}

func (d *svgDrawing) path(data string) error {
	var at, start Point
	for _, command := range pathCommand.FindAllString(data, -1) {
		kind, numbers := strings.ToUpper(command[:1]), numbersIn(command[1:])
		if kind == "Z" {
			d.ClosePath()
			at = start
		}
		for first := true; len(numbers) > 0; first = false {
			var origin Point
			if kind != command[:1] {
				origin = at
			}
			switch {
			case kind == "H":
				at.X, numbers = origin.X+numbers[0], numbers[1:]
			case kind == "V":
				at.Y, numbers = origin.Y+numbers[0], numbers[1:]
			case (kind == "M" || kind == "L") && len(numbers) > 1:
				at, numbers = Point{origin.X + numbers[0], origin.Y + numbers[1]}, numbers[2:]
			default:
				return fmt.Errorf("it has the path command %s", command)
			}
			if first && kind == "M" {
				d.MoveTo(at.X, at.Y)
				start = at
			} else {
				d.LineTo(at.X, at.Y)
			}
		}
	}
	return nil
}

// text is set at its size in pixels, since scaled letters would blur.
func (d *svgDrawing) text(text string, a attributes) (err error) {
	size := a.number("font-size") * d.scale
	if d.faces[size] == nil {
		if d.faces[size], err = opentype.NewFace(d.typeface, &opentype.FaceOptions{Size: size, DPI: 72}); err != nil {
			return err
		}
	}
	x, y := d.TransformPoint(a.number("x"), a.number("y"))
	d.Identity()
	d.SetFontFace(d.faces[size])
	if d.use(a["fill"]) {
		d.DrawStringAnchored(text, x, y, map[string]float64{"middle": 0.5, "end": 1}[a["text-anchor"]], 0)
	}
	return nil
}

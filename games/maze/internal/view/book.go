package view

import (
	"fmt"
	"io"
	"strconv"
	"time"

	"codeberg.org/go-pdf/fpdf"

	"github.com/playout/playout/sim/maze"
)

// A Puzzle is a maze for people, with one of its solutions.
type Puzzle struct {
	Maze, Solution maze.Grid
	Grade          string // may be empty
	Unique         bool
}

func (p Puzzle) title(number int) string {
	if p.Grade == "" {
		return fmt.Sprintf("Maze %d", number)
	}
	return fmt.Sprintf("Maze %d (%s)", number, p.Grade)
}

// The part of an A4 page that is printed on, in millimetres. It fits on US Letter too.
const (
	pageLeft, pageTop     = 15.0, 15.0
	pageWidth, pageHeight = 180.0, 250.0
)

const rules = "Fill every empty cell with an arrow. A ray is a straight, unbroken run of identical arrows that starts next to a " +
	"number and points away from it, in any of the eight directions. Every arrow must lie on a ray, and each number is the " +
	"total length of its rays. Diagonal rays may cross between cells."

// Book writes a PDF of mazes of one size: the rules, the mazes unsolved, and then their answers on later pages.
func Book(w io.Writer, puzzles []Puzzle) error {
	pdf := fpdf.New("P", "mm", "A4", "")
	pdf.SetTitle("Arrow Mazes", false)
	pdf.SetCatalogSort(true)
	pdf.SetCreationDate(time.Unix(0, 0).UTC()) // so that one seed gives one file
	pdf.SetModificationDate(time.Unix(0, 0).UTC())
	pdf.SetMargins(pageLeft, pageTop, pageLeft)
	pdf.SetAutoPageBreak(false, 0)
	pdf.SetCellMargin(0)
	pdf.SetFooterFunc(func() { write(pdf, pageLeft+pageWidth/2-1, pageTop+pageHeight+7, "", 9, strconv.Itoa(pdf.PageNo())) })

	startSection(pdf, "Arrow Mazes")
	example, _ := maze.Parse([]byte("5 . .\n. . .\n. . 2"))
	solved, _ := maze.Parse([]byte("5 → →\n↓ ↘ ↑\n↓ ← 2"))
	pdf.SetFont("Helvetica", "", 10)
	pdf.SetXY(pageLeft, pageTop+12)
	pdf.MultiCell(pageWidth-60, 4.8, rules+" The answers are at the back.", "", "L", false)
	draw(pdfCanvas{pdf, pt(pageLeft+pageWidth-53, pageTop+12), 8}, example, maze.Grid{})
	draw(pdfCanvas{pdf, pt(pageLeft+pageWidth-24, pageTop+12), 8}, example, solved)
	layOut(pdf, puzzles, pageTop+44, false)

	startSection(pdf, "Answers")
	layOut(pdf, puzzles, pageTop+12, true)
	return pdf.Output(w)
}

func startSection(pdf *fpdf.Fpdf, title string) {
	pdf.AddPage()
	pdf.Bookmark(title, 0, 0)
	write(pdf, pageLeft, pageTop+6, "B", 20, title)
}

func write(pdf *fpdf.Fpdf, x, y float64, style string, points float64, text string) {
	pdf.SetFont("Helvetica", style, points)
	pdf.SetTextColor(rgb(ink))
	pdf.Text(x, y, text)
}

// layOut draws as many mazes across as leave room for a pencil in a cell, or for reading an answer.
func layOut(pdf *fpdf.Fpdf, puzzles []Puzzle, y float64, answers bool) {
	const gap, caption, narrowest = 8.0, 6.0, 30.0
	least, most := 8.5, 12.0
	if answers {
		least, most = 4.4, 6.0
	}
	width, height := float64(puzzles[0].Maze.Width), float64(puzzles[0].Maze.Height)
	across := max(1, int((pageWidth+gap)/(max(narrowest, width*least)+gap)))
	pitch := (pageWidth + gap) / float64(across)
	cell := min(most, (pitch-gap)/width, (pageHeight-12-caption)/height)
	for i, p := range puzzles {
		if i%across == 0 && i > 0 {
			y += caption + height*cell + gap
		}
		if y+caption+height*cell > pageTop+pageHeight+0.01 {
			pdf.AddPage()
			y = pageTop
		}
		x, solution := pageLeft+float64(i%across)*pitch, maze.Grid{}
		if answers {
			solution = p.Solution
		}
		write(pdf, x, y+caption-2, "B", 9, p.title(i+1))
		draw(pdfCanvas{pdf, pt(x, y+caption), cell}, p.Maze, solution)
	}
}

type pdfCanvas struct {
	pdf    *fpdf.Fpdf
	corner point
	cell   float64
}

func rgb(colour string) (red, green, blue int) {
	n, _ := strconv.ParseUint(colour[1:], 16, 24)
	return int(n >> 16), int(n >> 8 & 0xff), int(n & 0xff)
}

func (c pdfCanvas) Line(from, to point, width float64, colour string) {
	if colour == gridInk {
		colour = "#999999" // a printer loses paler lines
	}
	from, to = c.corner.Plus(from, c.cell), c.corner.Plus(to, c.cell)
	c.pdf.SetDrawColor(rgb(colour))
	c.pdf.SetLineWidth(width * c.cell)
	c.pdf.Line(from.X, from.Y, to.X, to.Y)
}

func (c pdfCanvas) Polygon(colour string, corners ...point) {
	points := make([]fpdf.PointType, len(corners))
	for i, p := range corners {
		p = c.corner.Plus(p, c.cell)
		points[i] = fpdf.PointType{X: p.X, Y: p.Y}
	}
	c.pdf.SetFillColor(rgb(colour))
	c.pdf.Polygon(points, "F")
}

func (c pdfCanvas) Disc(centre point, radius float64, colour string) {
	centre = c.corner.Plus(centre, c.cell)
	c.pdf.SetFillColor(rgb(colour))
	c.pdf.Circle(centre.X, centre.Y, radius*c.cell, "F")
}

func (c pdfCanvas) Text(at point, text string, size float64, colour string) {
	const pointsPerMillimetre = 72 / 25.4
	at = c.corner.Plus(at, c.cell)
	c.pdf.SetFont("Helvetica", "B", size*c.cell*pointsPerMillimetre)
	c.pdf.SetTextColor(rgb(colour))
	c.pdf.Text(at.X-c.pdf.GetStringWidth(text)/2, at.Y, text)
}

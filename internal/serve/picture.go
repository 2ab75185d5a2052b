package serve

import (
	"image"

	"golang.org/x/image/draw"

	"github.com/playout/playout/internal/canvas"
	"github.com/playout/playout/sim"
)

// A Camera is an engine that draws what its player sees, at any size.
type Camera interface {
	// Photograph returns three bytes for each pixel, in rows from the top.
	Photograph(width, height int) ([]byte, error)
}

// picture draws an engine's game in RGB. Each has the size asked for, as a video needs.
func picture(engine any, width, height int) ([]byte, error) {
	sheet := image.NewRGBA(image.Rect(0, 0, width, height))
	switch engine := engine.(type) {
	case Camera:
		rgb, err := engine.Photograph(width, height)
		if err != nil {
			return nil, Refusal{err}
		}
		return rgb, nil
	case sim.Rasterizer:
		own := engine.Rasterize()
		size := own.Rect.Size()
		size = image.Pt(min(width, size.X*height/size.Y), min(height, size.Y*width/size.X))
		draw.BiLinear.Scale(sheet, image.Rectangle{Max: size}.Add(sheet.Rect.Max.Sub(size).Div(2)), own, own.Rect, draw.Src, nil)
	case sim.Painter:
		if err := canvas.DrawSVG(sheet, engine.Paint()); err != nil {
			return nil, refuse("cannot draw the game's picture in pixels: %v", err)
		}
	default:
		return nil, refuse("this game draws no picture: its engine is not a sim.Painter")
	}
	rgb := make([]byte, 0, 3*width*height)
	for pixels := sheet.Pix; len(pixels) > 0; pixels = pixels[4:] {
		rgb = append(rgb, pixels[:3]...)
	}
	return rgb, nil
}

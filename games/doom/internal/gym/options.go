// Package gym is the layout of Doom's observations that the Python class DoomEnv has, and the first protocol that served it.
package gym

import (
	"errors"
	"fmt"
	"slices"

	"github.com/playout/playout/sim/doom"
)

// The named values of the options. The first of Layouts and of ChannelOrders is the default.
var (
	Layouts       = []string{"flat", "gymnasium"}
	PlaneNames    = []string{"screen", "depth", "labels", "objects"}
	ChannelOrders = []string{"last", "first"}
)

const maxStack = 32

// Options choose the flat view. All but Gymnasium are about frames.
type Options struct {
	Gymnasium bool     `json:"gymnasium,omitempty"`
	Planes    []string `json:"planes,omitempty"` // nil for all but the objects
	Grayscale bool     `json:"grayscale,omitempty"`
	Stack     int      `json:"stack,omitempty"`
	Channels  string   `json:"channels,omitempty"` // if empty, only the screen has a channel axis
}

func (o *Options) has(plane string) bool {
	return slices.Contains(o.Planes, plane) || o.Planes == nil && plane != "objects"
}

// Check reports options that do not go together.
func (o *Options) Check(s *doom.Settings) error {
	const flags = "--planes, --grayscale, --stack and --channels"
	switch {
	case o.Channels == "" && o.Planes == nil && !o.Grayscale && o.Stack == 0:
		return nil
	case s.Sense != doom.SenseFrame:
		return errors.New(flags + " are about frames: add --observe frame")
	case !o.Gymnasium || !slices.Contains(ChannelOrders, o.Channels):
		return errors.New(flags + " are for the layout gymnasium: leave --layout out")
	case o.Stack < 0 || o.Stack > maxStack:
		return fmt.Errorf("--stack is %d: it must be from 1 to %d", o.Stack, maxStack)
	case o.Grayscale && !o.has("screen"):
		return errors.New("--grayscale is about the screen, which --planes leaves out")
	}
	return nil
}

package doom

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
)

// MarshalJSON writes what AppendJSON does.
func (o Observation) MarshalJSON() ([]byte, error) { return o.AppendJSON(nil), nil }

// AppendJSON appends the observation as JSON. The lists that the settings do not ask for are empty, and the planes of a
// frame are in base 64.
func (o *Observation) AppendJSON(out []byte) []byte {
	out = appendInt(append(out, '{'), "tic", o.Tic)
	out = appendInt(appendInt(appendInt(out, "health", o.Health), "ammo", o.Ammo), "kills", o.Kills)
	out = o.Buttons.appendJSON(appendKey(appendFloat(out, "reward", o.Reward), "buttons"))
	out = append(out, `,"objects":[`...)
	for _, object := range o.Objects {
		out = appendKind(append(separate(out), '{'), object.Kind)
		out = append(appendFloat(appendFloat(out, "distance", object.Distance), "bearing", object.Bearing), '}')
	}
	out = append(out, `],"rays":[`...)
	for _, ray := range o.Rays {
		out = append(appendFloat(appendKind(append(separate(out), '{'), ray.Kind), "distance", ray.Distance), '}')
	}
	out = append(out, ']')
	if f := o.Frame; f != nil {
		out = appendInt(appendInt(append(out, `,"frame":{`...), "width", f.Width), "height", f.Height)
		out = append(appendPlane(appendPlane(appendPlane(out, "rgb", f.RGB), "depth", f.Depth), "labels", f.Labels), '}')
	}
	if s := o.State; s != nil {
		out = append(s.Player.appendJSON(append(out, `,"state":{"player":`...)), `,"things":[`...)
		for i := range s.Things {
			out = s.Things[i].appendJSON(separate(out))
		}
		out = append(out, "]}"...)
	}
	return append(out, '}')
}

func (t *Thing) appendJSON(out []byte) []byte {
	out = appendKind(appendInt(append(out, '{'), "id", t.ID), t.Kind)
	out = appendFloat(appendFloat(appendFloat(appendFloat(out, "x", t.X), "y", t.Y), "vx", t.VX), "vy", t.VY)
	return append(appendInt(appendFloat(appendFloat(out, "angle", t.Angle), "radius", t.Radius), "health", t.Health), '}')
}

// separate adds a comma, except at the start of a list or an object.
func separate(out []byte) []byte {
	if last := out[len(out)-1]; last == '[' || last == '{' {
		return out
	}
	return append(out, ',')
}

func appendKey(out []byte, key string) []byte {
	return append(append(append(separate(out), '"'), key...), '"', ':')
}

func appendInt(out []byte, key string, value int) []byte {
	return strconv.AppendInt(appendKey(out, key), int64(value), 10)
}

func appendFloat(out []byte, key string, value float64) []byte {
	return strconv.AppendFloat(appendKey(out, key), value, 'f', -1, 64)
}

func appendKind(out []byte, kind Kind) []byte {
	return append(append(append(appendKey(out, "kind"), '"'), kind.String()...), '"')
}

func appendPlane(out []byte, key string, plane []byte) []byte {
	return append(base64.StdEncoding.AppendEncode(append(appendKey(out, key), '"'), plane), '"')
}

// String gives the variables and the few nearest objects.
func (o Observation) String() string {
	const shown = 3
	var text strings.Builder
	fmt.Fprintf(&text, "health %d, ammo %d, kills %d", o.Health, o.Ammo, o.Kills)
	for _, object := range o.Objects[:min(len(o.Objects), shown)] {
		fmt.Fprintf(&text, "; %s %.0f away at %+.1f°", object.Kind, object.Distance, object.Bearing)
	}
	switch {
	case len(o.Objects) > shown:
		fmt.Fprintf(&text, "; %d more in view", len(o.Objects)-shown)
	case len(o.Rays) > 0:
		middle := o.Rays[len(o.Rays)/2]
		fmt.Fprintf(&text, "; the middle ray meets %s %.0f away", middle.Kind, middle.Distance)
	case o.Frame != nil:
		fmt.Fprintf(&text, "; a %dx%d frame", o.Frame.Width, o.Frame.Height)
	}
	return text.String()
}

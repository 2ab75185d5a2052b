package warrior

import (
	"fmt"
	"strconv"
	"strings"
)

// MarshalJSON is AppendJSON for encoding/json.
func (o Observation) MarshalJSON() ([]byte, error) { return o.AppendJSON(nil), nil }

// AppendJSON appends the observation as one JSON object, with a key for each sense that the warrior owns.
func (o *Observation) AppendJSON(b []byte) []byte {
	if o.floor == nil {
		return append(b, "null"...)
	}
	b = appendInt(b, `{"turn":`, o.Turn())
	b = append(b, `,"abilities":[`...)
	for a := Walk; a < abilityCount; a++ {
		if o.owns(a) {
			b = append(appendWord(b, "", a.word()), ',')
		}
	}
	b = closeWith(b, ']')
	b = appendInt(b, `,"floor":{"width":`, o.floor.level.Width)
	b = appendInt(b, `,"height":`, o.floor.level.Height)
	b = append(b, `,"contents":{`...)
	for kind, count := range o.Contents() {
		if count > 0 {
			b = append(appendInt(appendWord(b, "", kinds[kind].word), ":", count), ',')
		}
	}
	b = o.appendSenses(append(closeWith(b, '}'), '}'))
	if o.fullView {
		b = o.appendView(append(b, `,"view":`...))
	}
	return append(b, '}')
}

func (o *Observation) appendSenses(b []byte) []byte {
	if o.owns(Health) {
		b = appendInt(b, `,"health":`, o.Health())
	}
	if o.owns(Light) {
		b = appendInt(b, `,"torch":`, o.Torch())
	}
	if o.owns(Distance) {
		b = appendInt(b, `,"distance":`, o.Distance())
	}
	if o.owns(DirectionOfStairs) {
		b = appendWord(b, `,"direction_of_stairs":`, o.DirectionOfStairs().String())
	}
	if o.owns(Feel) {
		b = append(b, `,"feel":{`...)
		for d := range Direction(4) {
			b = append(o.Feel(d).openJSON(append(appendWord(b, "", d.String()), ':')), "},"...)
		}
		b = closeWith(b, '}')
	}
	if o.owns(Look) {
		b = append(b, `,"look":{`...)
		for d := range Direction(4) {
			b = append(appendWord(b, "", d.String()), ":["...)
			for _, space := range o.Look(d) {
				if space.Known() {
					b = append(space.openJSON(b), "},"...)
				}
			}
			b = append(closeWith(b, ']'), ',')
		}
		b = closeWith(b, '}')
	}
	if o.owns(Listen) {
		b = o.appendListen(append(b, `,"listen":[`...))
	}
	return b
}

func (o *Observation) appendListen(b []byte) []byte {
	var room [MaxUnits]Space
	for _, space := range o.Listen(room[:0]) {
		b = space.openJSON(b)
		if o.owns(DirectionOf) {
			b = appendWord(b, `,"direction":`, o.DirectionOf(space).String())
		}
		if o.owns(DistanceOf) {
			b = appendInt(b, `,"distance":`, o.DistanceOf(space))
		}
		b = append(b, "},"...)
	}
	return closeWith(b, ']')
}

func (o *Observation) appendView(b []byte) []byte {
	f, s := o.floor, o.state
	b = appendPoint(append(b, `{"stairs":{`...), f.level.Stairs)
	b = appendPoint(append(b, `},"warrior":{`...), f.Position(s))
	b = appendWord(b, `,"facing":`, s.facing.String())
	b = appendInt(b, `,"health":`, s.Health())
	b = appendInt(b, `,"points":`, s.Points())
	b = append(b, `},"units":[`...)
	for rest := s.present; rest != 0; rest &= rest - 1 {
		i := lowest(rest)
		b = f.spaceOf(s, f.units[i].cell).openJSON(b)
		b = appendWord(b, `,"facing":`, f.level.Units[i].Facing.String())
		b = appendInt(b, `,"health":`, s.UnitHealth(i))
		if bomb := f.units[i].bomb; bomb > 0 {
			b = appendInt(b, `,"timer":`, bomb-s.Turn())
		}
		b = append(b, "},"...)
	}
	return append(closeWith(b, ']'), '}')
}

// openJSON appends the space as an object that is still open for more keys.
func (s Space) openJSON(b []byte) []byte {
	b = appendWord(b, `{"kind":`, s.word())
	if p, ok := s.Location(); ok {
		b = appendPoint(append(b, ','), p)
	}
	if s.Stairs() {
		b = append(b, `,"stairs":true`...)
	}
	if s.Captive() {
		b = append(b, `,"bound":true`...)
	}
	if s.Ticking() {
		b = append(b, `,"ticking":true`...)
	}
	return b
}

func (s Space) word() string {
	switch {
	case s.Wall():
		return "wall"
	case s.Kind() == Nobody:
		return "empty"
	}
	return kinds[s.Kind()].word
}

func appendInt(b []byte, before string, n int) []byte {
	return strconv.AppendInt(append(b, before...), int64(n), 10)
}

func appendWord(b []byte, before, word string) []byte {
	return append(append(append(append(b, before...), '"'), word...), '"')
}

func appendPoint(b []byte, p Point) []byte { return appendInt(appendInt(b, `"x":`, p.X), `,"y":`, p.Y) }

// closeWith ends a list or an object, over the comma after its last item.
func closeWith(b []byte, bracket byte) []byte {
	if b[len(b)-1] == ',' {
		b = b[:len(b)-1]
	}
	return append(b, bracket)
}

// String lists what the warrior senses, in one line.
func (o Observation) String() string {
	if o.floor == nil {
		return "no observation"
	}
	var parts []string
	add := func(sense Ability, format string, args ...any) {
		if o.owns(sense) {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(Health, "health %d", o.Health())
	add(Light, "torch %d", o.Torch())
	add(Distance, "stairs %d away", o.Distance())
	add(DirectionOfStairs, "stairs %v", o.DirectionOfStairs())
	for d := range Direction(4) {
		if line := o.Look(d); o.CanLook() {
			add(Look, "%v: %s", d, describe(line[:]))
		} else {
			add(Feel, "%v: %s", d, describe([]Space{o.Feel(d)}))
		}
	}
	add(Listen, "hears %s", describe(o.Listen(nil)))
	if parts == nil {
		return "no senses"
	}
	return strings.Join(parts, "; ")
}

// describe names spaces, up to the first wall.
func describe(spaces []Space) string {
	var words []string
	for _, space := range spaces {
		word := strings.ReplaceAll(space.word(), "_", " ")
		switch {
		case space.Ticking():
			word = "ticking " + word
		case space.Captive() && space.Kind() != Captive:
			word = "bound " + word
		}
		if space.Stairs() {
			word = strings.TrimPrefix(word+" on stairs", "empty on ")
		}
		if words = append(words, word); space.Wall() {
			break
		}
	}
	if words == nil {
		return "nobody"
	}
	return strings.Join(words, ", ")
}

package warriorgame

import (
	"embed"
	"encoding/json"
	"strconv"

	"github.com/playout/playout/catalog"
	"github.com/playout/playout/sim/warrior"
)

//go:embed adapter/*.py adapter/*.rb starter
var files embed.FS

var python = catalog.Adapter{
	Extension: ".py", FS: files, Sources: []string{"adapter/playout_warrior.py"}, Starter: "starter/bot.py",
}

var ruby = catalog.Adapter{
	Extension: ".rb", FS: files, Starter: "starter/player.rb",
	Sources: []string{
		"adapter/strings.rb", "adapter/ui.rb", "adapter/world.rb", "adapter/units.rb", "adapter/turn.rb", "adapter/senses.rb",
		"adapter/declared.rb", "adapter/sampler.rb", "adapter/counts.rb", "adapter/adapter.rb",
	},
	Encode: func(b []byte, obs any) []byte { return appendForRuby(b, obs.(*warrior.Observation)) },
}

// appendForRuby writes an observation in a short form that adapter/senses.rb reads, since parsing its full JSON would take
// Ruby longer than most players think. What never changes is sent in the first turn alone, around that turn's state.
func appendForRuby(b []byte, obs *warrior.Observation) []byte {
	floor, state, open := obs.FullView()
	if obs.Turn() == 1 {
		level, _ := json.Marshal(levelForRuby(obs, floor))
		b = append(append(append(b, `{"level":`...), level...), `,"state":`...)
	}
	if open {
		b = appendTrueState(b, floor, &state, obs.Contents())
	} else {
		b = appendDarkSenses(b, obs)
	}
	if obs.Turn() == 1 {
		b = append(b, '}')
	}
	return b
}

// appendTrueState writes a string with a character for each number, which Ruby reads without a parser.
func appendTrueState(b []byte, floor *warrior.Floor, s *warrior.State, contents warrior.Census) []byte {
	const minHealth = -16 // below what any blow leaves, apart from the bomb that ends the game
	at, points, units := floor.Position(s), s.Points(), 0
	for _, count := range contents {
		units += count
	}
	b = appendDigits(append(b, '"'), at.X, at.Y, int(s.Facing()), s.Health())
	b = appendDigits(b, points/10_000, points/1000%10, points/100%10, points/10%10, points%10)
	for i := range units {
		b = appendDigits(b, s.UnitHealth(i)-minHealth, 2*int(s.Bound()>>i&1)+int(s.Present()>>i&1))
	}
	return append(b, '"')
}

// appendDigits counts on from '0'. Numbers up to 43 stop short of the backslash.
func appendDigits(b []byte, numbers ...int) []byte {
	for _, n := range numbers {
		b = append(b, byte('0'+n))
	}
	return b
}

func appendDarkSenses(b []byte, obs *warrior.Observation) []byte {
	var felt, seen []warrior.Space
	for d := range warrior.Direction(4) {
		if felt = append(felt, obs.Feel(d)); obs.CanLook() {
			line := obs.Look(d)
			seen = append(seen, line[:]...)
		}
	}
	b = appendNumbers(append(b, '['), obs.Health(), obs.Distance())
	for _, spaces := range [][]warrior.Space{felt, seen, obs.Listen(nil)} {
		b = append(b, '[')
		for _, space := range spaces {
			code := int(space.Kind())
			for i, set := range [...]bool{space.Wall(), space.Stairs(), space.Captive(), space.Ticking()} {
				if set {
					code |= 8 << i
				}
			}
			b = appendNumbers(b, code)
		}
		b = append(closeArray(b), ',')
	}
	return closeArray(b)
}

// levelForRuby describes the level: all of it given the true floor, and otherwise its size and contents.
func levelForRuby(obs *warrior.Observation, floor *warrior.Floor) map[string]any {
	width, height := obs.Size()
	described := map[string]any{"abilities": obs.Abilities().Names(), "size": [2]int{width, height}}
	if floor == nil {
		contents := map[warrior.Kind]int{}
		for kind, count := range obs.Contents() {
			if count > 0 {
				contents[warrior.Kind(kind)] = count
			}
		}
		described["contents"] = contents
		return described
	}
	level, units := floor.Level(), [][5]int{}
	for _, u := range level.Units {
		units = append(units, [5]int{int(u.Kind), u.At.X, u.At.Y, int(u.Facing), u.Bomb})
	}
	described["stairs"], described["units"] = [2]int{level.Stairs.X, level.Stairs.Y}, units
	return described
}

// appendNumbers puts a comma after each.
func appendNumbers(b []byte, numbers ...int) []byte {
	for _, n := range numbers {
		b = append(strconv.AppendInt(b, int64(n), 10), ',')
	}
	return b
}

// closeArray ends an array that may end in a comma.
func closeArray(b []byte) []byte {
	if b[len(b)-1] == ',' {
		b = b[:len(b)-1]
	}
	return append(b, ']')
}

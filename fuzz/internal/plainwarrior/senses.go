package plainwarrior

import (
	"encoding/json"
	"slices"
	"strings"
)

type space struct {
	Kind      string `json:"kind"`
	X         *int   `json:"x,omitempty"`
	Y         *int   `json:"y,omitempty"`
	Stairs    bool   `json:"stairs,omitempty"`
	Bound     bool   `json:"bound,omitempty"`
	Ticking   bool   `json:"ticking,omitempty"`
	Direction string `json:"direction,omitempty"`
	Distance  int    `json:"distance,omitempty"`
}

type around[T any] struct {
	Forward  T `json:"forward"`
	Right    T `json:"right"`
	Backward T `json:"backward"`
	Left     T `json:"left"`
}

func allRound[T any](sense func(direction string) T) *around[T] {
	return &around[T]{sense("forward"), sense("right"), sense("backward"), sense("left")}
}

type briefing struct {
	Width    int `json:"width"`
	Height   int `json:"height"`
	Contents struct {
		Sludge      int `json:"sludge,omitempty"`
		ThickSludge int `json:"thick_sludge,omitempty"`
		Archer      int `json:"archer,omitempty"`
		Wizard      int `json:"wizard,omitempty"`
		Captive     int `json:"captive,omitempty"`
	} `json:"contents"`
}

type senses struct {
	Turn              int              `json:"turn"`
	Abilities         []string         `json:"abilities"`
	Floor             briefing         `json:"floor"`
	Health            int              `json:"health,omitempty"`
	Torch             *int             `json:"torch,omitempty"`
	Distance          int              `json:"distance,omitempty"`
	DirectionOfStairs string           `json:"direction_of_stairs,omitempty"`
	Feel              *around[space]   `json:"feel,omitempty"`
	Look              *around[[]space] `json:"look,omitempty"`
	Listen            []space          `json:"listen,omitzero"`
}

// Observe writes the warrior's senses in the JSON that the manual gives.
func (g *Game) Observe(_ int, obs *json.RawMessage) {
	s := senses{Turn: g.turns + 1, Abilities: []string{}, Floor: briefing{Width: g.level.Width, Height: g.level.Height}}
	for _, name := range g.level.Abilities.Names() {
		s.Abilities = append(s.Abilities, strings.TrimSuffix(name, "!"))
	}
	c := &s.Floor.Contents
	for _, u := range g.level.Units {
		*[]*int{nil, &c.Sludge, &c.ThickSludge, &c.Archer, &c.Wizard, &c.Captive}[u.Kind]++
	}
	if g.owns("health") {
		s.Health = g.hero.health
	}
	if g.owns("light!") {
		s.Torch = new(max(g.litUntil-g.turns, 0))
	}
	if g.owns("distance") {
		s.Distance = g.distanceOf(g.stairs())
	}
	if g.owns("direction_of_stairs") {
		s.DirectionOfStairs = g.directionOf(g.stairs())
	}
	if g.owns("feel") {
		s.Feel = allRound(func(direction string) space { return g.space(g.hero.offset(direction, 1, 0)) })
	}
	if g.owns("look") {
		s.Look = allRound(g.look)
	}
	if g.owns("listen") {
		s.Listen = g.listen()
	}
	*obs, _ = json.Marshal(s) //nolint:errchkjson // plain data
}

func (g *Game) space(at square) space {
	s := space{Kind: "empty", Stairs: at == g.stairs()}
	if u := g.at(at); u != nil {
		s.Kind, s.Bound, s.Ticking = u.kind, u.bound, u.timer > 0
	} else if g.wall(at) {
		s.Kind = "wall"
	}
	if !g.level.Dark {
		s.X, s.Y = &at.x, &at.y
	}
	return s
}

func (g *Game) look(direction string) []space {
	seen := []space{}
	for n := 1; n <= 3 && (!g.level.Dark || g.turns < g.litUntil); n++ {
		seen = append(seen, g.space(g.hero.offset(direction, n, 0)))
	}
	return seen
}

func (g *Game) listen() []space {
	heard := []space{}
	for _, u := range g.units[1:] {
		s := g.space(u.square)
		if g.owns("direction_of") {
			s.Direction = g.directionOf(u.square)
		}
		if g.owns("distance_of") {
			s.Distance = g.distanceOf(u.square)
		}
		if g.level.Dark {
			s = space{Kind: u.kind, Bound: u.bound}
		}
		if !u.gone && (!g.level.Dark || g.distanceOf(u.square) <= 3) {
			heard = append(heard, s)
		}
	}
	if g.level.Dark {
		slices.SortFunc(heard, func(a, b space) int { return slices.Index(kindNames, a.Kind) - slices.Index(kindNames, b.Kind) })
	}
	return heard
}

func (g *Game) distanceOf(s square) int {
	dx, dy := s.x-g.hero.x, s.y-g.hero.y
	return max(dx, -dx) + max(dy, -dy)
}

func (g *Game) directionOf(s square) string {
	dx, dy := s.x-g.hero.x, s.y-g.hero.y
	step := square{g.hero.x, g.hero.y - 1}
	if dx*dx > dy*dy {
		step = square{g.hero.x + dx/max(dx, -dx), g.hero.y}
	} else if dy > 0 {
		step.y += 2
	}
	return directions[slices.IndexFunc(directions, func(d string) bool { return g.hero.offset(d, 1, 0) == step })]
}

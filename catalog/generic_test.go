package catalog_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/playout/playout/catalog"
	"github.com/playout/playout/examples/connect4/rules"
	"github.com/playout/playout/sim"
)

type connect4 = sim.Engine[rules.Board, int]

func TestAGameGetsTheGenericBotsThatItsEngineAllows(t *testing.T) {
	type listing struct {
		connect4
		sim.Lister[int]
	}
	for _, c := range []struct {
		wrap          func(connect4) connect4
		own           []string
		bots, refusal string
	}{
		{func(e connect4) connect4 { return e }, nil, "random mcts", ""},
		{func(e connect4) connect4 { return e }, []string{"Random", "b"}, "Random b mcts?", ""},
		{func(e connect4) connect4 { return listing{e, e.(sim.Lister[int])} }, nil, "random", "would see hidden state"},
		{func(e connect4) connect4 { return struct{ connect4 }{e} }, nil, "", "does not list its legal actions"},
	} {
		d := &catalog.Definition[struct{}, rules.Board, int]{
			Name: "connect4", Rules: 1,
			Build: func(context.Context, *struct{}, int, uint64) (*sim.Game[rules.Board, int], error) {
				game := rules.New()
				game.NewEngine = func() connect4 { return c.wrap(rules.New().NewEngine()) }
				return game, nil
			},
		}
		for _, name := range c.own {
			d = d.With(sim.Entrant[rules.Board, int]{Name: name})
		}
		game := d.Entry()
		var names []string
		for _, bot := range game.Bots {
			names = append(names, bot.Name+map[bool]string{true: "?"}[bot.OnRequest])
		}
		spec, err := game.Spec(t.Context(), nil, "MCTS@simulations=3", "mcts")
		if err == nil {
			_, err = game.Open(t.Context(), spec)
		}
		if strings.Join(names, " ") != c.bots || (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("it lists %v and answers %v; want %q and %q", names, err, c.bots, c.refusal)
		}
	}
}

package main

import (
	"context"
	"math"

	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

func (p *page) houseRules() error {
	const games = 1000
	p.printf(`
## Other rules

Both bots were fitted to the standard game alone. Each figure is from %s games.

| rules | 'density', uniform | 'wary', uniform | 'density', '+cunning' | 'wary', '+cunning' |
|---|--:|--:|--:|--:|
`, p.count(games))
	for _, variant := range []struct {
		flags  string
		change func(*battleship.Rules)
	}{
		{"--no-touch", func(r *battleship.Rules) { r.NoTouch = true }},
		{"--announce sunk", func(r *battleship.Rules) { r.Announce = battleship.AnnounceSunk }},
		{"--announce none", func(r *battleship.Rules) { r.Silent = true }},
		{"--rules hasbro", func(r *battleship.Rules) { r.NameHits = true }},
		{"--rules salvo", func(r *battleship.Rules) { r.Salvo = true }},
		{"--rules russian", func(r *battleship.Rules) { *r, _ = battleship.Preset("russian") }},
		{"--size 7 --fleet 4,3,3", func(r *battleship.Rules) { r.Width, r.Height, r.Fleet = 7, 7, r.Fleet[1:4] }},
		{"--size 15 --fleet 6,5,4,4,3,3,2,2", func(r *battleship.Rules) {
			r.Width, r.Height = 15, 15
			r.Fleet, _ = battleship.ParseFleet("6,5,4,4,3,3,2,2")
		}},
	} {
		rules := battleship.Standard()
		variant.change(&rules)
		cunning, err := shipodds.Cunning(rules)
		if err != nil {
			return err
		}
		p.printf("| '%s' |", variant.flags)
		for _, fleets := range [][]fleet{nil, lay(cunning, len(rules.Fleet), 1, p.share(games))} {
			for _, shooter := range []func() battleship.Shooter{func() battleship.Shooter { return battleship.Density(rules) }, shipodds.Wary(rules)} {
				s, err := solo(battleship.Settings{Rules: rules, Fleets: fleets}, shooter, p.share(games))
				if err != nil {
					return err
				}
				p.printf(" %v |", s)
			}
		}
		p.printf("\n")
	}
	return nil
}

func solo(settings battleship.Settings, shooter func() battleship.Shooter, games int) (score, error) {
	game, err := battleship.New(settings)
	if err != nil {
		return score{}, err
	}
	arena, err := sim.NewArena(game, battleship.NewEntrant("bot", shooter, nil))
	if err != nil {
		return score{}, err
	}
	result, err := sim.Run(context.Background(), sim.Job{Arena: arena, Seed: 1, Games: uint64(games)}, 1)
	if err != nil {
		return score{}, err
	}
	return score{result.MeanLength, result.SDLength / math.Sqrt(float64(games))}, nil
}

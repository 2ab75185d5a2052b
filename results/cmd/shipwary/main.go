// Command shipwary measures the wary shooter and the cunning placer, and writes battleship-wary.md in a folder. With a
// flag it fits one of them instead, and writes its weights there.
package main

import (
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playout/playout/internal/shipwary"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim/battleship"
	"github.com/playout/playout/solver/shipodds"
)

func main() {
	waryRounds := flag.Int("fit-wary", 0, "fit wary for this many rounds")
	cunningRounds := flag.Int("fit-cunning", 0, "fit cunning for this many rounds")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: shipwary [-fit-wary ROUNDS | -fit-cunning ROUNDS] FOLDER")
	}
	var err error
	switch {
	case *waryRounds > 0:
		err = fitWary(flag.Arg(0), *waryRounds, 12_000)
	case *cunningRounds > 0:
		err = fitCunning(flag.Arg(0), *cunningRounds, 8000)
	default:
		err = write(flag.Arg(0), 1)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A page plays one game in every divisor of those that the published figures need.
type page struct {
	strings.Builder
	divisor          int
	wary, master     battleship.Shooter
	uniform, cunning battleship.Placer
}

func (p *page) share(n int) int { return max(n/p.divisor, 1) }

func (p *page) count(n int) string { return textio.Grouped(uint64(p.share(n))) }

// printf takes ' for the backquote, which a raw string cannot hold, and ” for an apostrophe.
func (p *page) printf(format string, args ...any) {
	fmt.Fprintf(p, strings.NewReplacer("''", "'", "'", "`").Replace(format), args...)
}

func (p *page) play(shooter battleship.Shooter, place battleship.Placer, games int) score {
	return measure(shooter, place, 1, p.share(games), nil)
}

func write(folder string, divisor int) (err error) {
	p := &page{divisor: divisor, wary: shipodds.Wary(standard)(), master: shipodds.Master(standard)(), uniform: where(nil, nil)}
	if p.cunning, err = shipodds.Cunning(standard); err != nil {
		return err
	}
	p.printf(`# Battleships against real opponents

Made by 'make results-wary'. Figures are mean shots to sink the standard fleet, with standard errors, unless a table says
otherwise. No game here was used to fit a bot. [docs/battleship-opponents.md](../docs/battleship-opponents.md) describes the bots,
and the rate of 'wary' is in [speed.md](speed.md).
`)
	p.families()
	for _, section := range []func() error{p.equilibrium, p.knownOpponents, p.houseRules} {
		if err := section(); err != nil {
			return err
		}
	}
	return textio.WriteBytes(filepath.Join(folder, "battleship-wary.md"), []byte(p.String()))
}

func (p *page) families() {
	const uniformGames, usualGames, otherGames, masterGames = 40_000, 5000, 2000, 500
	row := func(f family, games, masterGames int) {
		p.printf("| %s | %v | %v |\n", f.name, p.play(p.master, f.place, masterGames), p.play(p.wary, f.place, games))
	}
	p.printf(`
## Ways to lay a fleet

'wary' plays %s games against uniform fleets and %s against each habit, and 'master' a quarter and a fifth as many.
The target is 45.0 shots for uniform fleets, and 46 for the worst of these habits. All but the last, or fleets much like
them, had a small share in fitting 'wary'.

| fleets | 'master' | 'wary' |
|---|--:|--:|
`, p.count(uniformGames), p.count(usualGames))
	row(family{"uniform", p.uniform}, uniformGames, uniformGames/4)
	for _, f := range usualFamilies() {
		row(f, usualGames, usualGames/5)
	}
	p.printf(`
It was fitted to none of the following, and its target for the worst is 49.5. It plays %s games against each, and 'master' %s.

| fleets | 'master' | 'wary' |
|---|--:|--:|
`, p.count(otherGames), p.count(masterGames))
	for _, f := range otherFamilies() {
		row(f, otherGames, masterGames)
	}
}

func (p *page) equilibrium() error {
	const games, generations, searches = 10_000, 24, 3
	pair := p.play(p.wary, p.cunning, games)
	p.printf(`
## The cunning placer

| shooter | games | against '+cunning' | target |
|---|--:|--:|--:|
| 'master' | %s | %v | 53 or more |
| 'wary' | %s | %v | 47.5 or more |
`, p.count(games/4), p.play(p.master, p.cunning, games/4), p.count(games), pair)

	var worst score
	var worstFound fleet
	starts := [searches]battleship.Placer{p.cunning, p.uniform, nil}
	var err error
	if starts[2], err = shipwary.Pocketed().Placer(standard); err != nil {
		return err
	}
	for i, start := range starts[:p.share(searches)] {
		f := worstFleet(p.wary, start, uint64(i), p.share(generations), p.share(6))
		if s := p.play(p.wary, always(f), 2000); s.mean > worst.mean {
			worst, worstFound = s, f
		}
	}
	responder, err := p.bestResponse()
	if err != nil {
		return err
	}
	best, forMaster := p.play(responder, p.cunning, games), worstFleet(p.master, p.cunning, 0, p.share(generations/3), 1)
	p.printf(`
## How far the pair is from an equilibrium

At an equilibrium neither side would gain by changing. A search finds only some response, so each gain is a lower bound.

| best response found | shots | gain over the pair''s %.2f |
|---|--:|--:|
| to 'wary': the fleet '%v' | %v | %.1f |
| to '+cunning': a shooter fitted to it | %v | %.1f |

The fleet is the worst that %d evolutionary searches found, from cunning fleets, uniform ones, and ones with the smallest ship
shut in. Each had %d generations of 64 fleets, and its best was measured afresh. The target is 58 shots. A third as many generations
found '%v', which costs 'master' %.0f.

The shooter is 'wary' with a prior from %s cunning fleets and little randomness, after %s more rounds of fitting against
'+cunning' alone.
`, pair.mean, battleship.Action{Fleet: worstFound}, worst, worst.mean-pair.mean, best, pair.mean-best.mean,
		p.share(searches), p.share(generations), battleship.Action{Fleet: forMaster}, p.play(p.master, always(forMaster), 1).mean,
		p.count(responseFleets), p.count(responseRounds))
	return nil
}

const responseFleets, responseRounds = 5000, 12

func (p *page) bestResponse() (battleship.Shooter, error) {
	policy := *shipwary.Informed()
	policy.Temperature.Opening, policy.Temperature.Hunting, policy.Temperature.Following = 0.01, 0.01, 0.01
	prior := shipwary.Learn(standard, lay(p.cunning, len(standard.Fleet), 2, p.share(responseFleets)))
	trainer, err := shipwary.NewTrainer(prior, &policy)
	if err != nil {
		return nil, err
	}
	opponents := []shipwary.Opponent{{Scores: shipwary.Cunning(), Games: p.share(3000)}}
	trainer.Round(2, opponents, 0)
	for round := range uint64(p.share(responseRounds)) {
		trainer.Round(3+round, opponents, 0.15)
	}
	policy.Temperature.Opening, policy.Temperature.Hunting, policy.Temperature.Following = 0.002, 0.002, 0.002
	return shipwary.Shooters(prior, &policy)(), nil
}

func lay(place battleship.Placer, ships int, seed uint64, count int) []fleet {
	random, fleets := rng.New(seed), make([]fleet, count)
	for i := range fleets {
		fleets[i] = make(fleet, ships)
		place(&random, fleets[i])
	}
	return fleets
}

func (p *page) knownOpponents() error {
	const histories, games = 20, 30
	p.printf(`
## A known opponent

'wary' with a prior from so many of the opponent''s past fleets. Each figure is from %s such histories, with %s new games for each.

| opponent | none | 1 | 5 | 20 |
|---|--:|--:|--:|--:|
`, p.count(histories), p.count(games))
	favourites := lay(p.uniform, len(standard.Fleet), 3, 3)
	opponents := slices.Concat([]family{
		{"uniform", p.uniform},
		{"`+cunning`", p.cunning},
		{"three favourite fleets", func(random *rng.Stream, f fleet) { copy(f, rng.Pick(random, favourites)) }},
	}, usualFamilies()[1:3], otherFamilies()[:3])
	for _, opponent := range opponents {
		p.printf("| %s | %.1f |", opponent.name, p.play(p.wary, opponent.place, histories*games).mean)
		for _, past := range []int{1, 5, 20} {
			mean := 0.0
			for history := range uint64(p.share(histories)) {
				prior, err := shipodds.NewPrior(standard, lay(opponent.place, len(standard.Fleet), 100+history, past))
				if err != nil {
					return err
				}
				mean += measure(prior.Wary()(), opponent.place, 200+history, p.share(games), nil).mean / float64(p.share(histories))
			}
			p.printf(" %.1f |", mean)
		}
		p.printf("\n")
	}
	p.printf("\nStandard errors are about 0.4.\n")
	return nil
}

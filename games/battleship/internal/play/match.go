package play

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/playout/playout/games/battleship/internal/view"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/rng"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/battleship"
)

// A Match is a game for a person, who shoots first.
type Match struct {
	Settings battleship.Settings
	Seed     uint64
	Opponent battleship.Entrant     // in a duel
	Fleet    []battleship.Placement // the person's, in a duel; nil to ask
	Guesses  [2]int
	Hints    Hints
}

const (
	person, opponent = 0, 1
	shootHelp        = "Type a cell such as e5 to shoot. Also: hint, help, quit.\nOn the boards, o is a miss, X a hit and # a sink."
)

type table struct {
	*Console
	*adviser
	*Match
	engine *battleship.Engine
	typed  []battleship.Cell // the rest of a volley that was typed on one line
}

// Play holds the game until it ends or the person leaves.
func (m *Match) Play(ctx context.Context, c *Console) error {
	game, err := battleship.New(m.Settings)
	if err != nil {
		return err
	}
	t := &table{Console: c, Match: m, engine: game.NewEngine().(*battleship.Engine)}
	if t.adviser, err = newAdviser(&m.Settings.Rules, m.Hints); err != nil {
		return err
	}
	c.say("Battleships (%s), seed %d.", game.Variant, m.Seed)
	t.engine.Reset(m.Seed, 0)
	t.engine.Narrate(t.tell)
	if err := t.run(ctx); errors.Is(err, errQuit) {
		c.say("You left the game.")
		return nil
	} else if err != nil {
		return err
	}
	t.conclude(&sim.NewOutcomes(1, game.Seats)[0])
	return nil
}

func (t *table) run(ctx context.Context) (err error) {
	var bot sim.Bot[battleship.Observation, battleship.Action]
	if t.Settings.Duel {
		t.say("You play %s.", t.Opponent.Name)
		if !t.Settings.NoSpysubs {
			t.say("When you lose a ship, your spysub guesses %d and %d may win you bonus shots.", t.Guesses[0], t.Guesses[1])
		}
		bot = t.Opponent.New()
		bot.Reset(opponent, rng.KeyOf(t.Seed, 0).Seat(opponent))
	}
	t.say(shootHelp)
	if t.rules.Salvo {
		t.say("A volley is answered when it is whole. Type its cells one by one, or on one line.")
	}
	var obs battleship.Observation
	actions := make([]battleship.Action, 2)
	for t.engine.Acting() != 0 {
		seat := t.engine.Acting().First()
		switch t.engine.Observe(seat, &obs); {
		case seat == opponent:
			actions[seat] = bot.Act(&obs)
		case obs.Placing:
			actions[seat].Guesses = t.Guesses
			actions[seat].Fleet, err = t.place(ctx)
		default:
			actions[seat].Shot, err = t.aim(ctx, &obs)
		}
		if err != nil {
			return err
		}
		t.engine.Apply(actions)
	}
	return nil
}

// tell passes on the events that the person may know of.
func (t *table) tell(event sim.Event) {
	who := "You"
	if event.Seat == opponent {
		who = t.Opponent.Name
	}
	if event.Kind != "place" && event.Kind != "aim" && (event.Kind != "spysubs" || event.Seat == person || !t.Settings.Silent) {
		t.say("%s: %s", who, event.Text)
	}
}

func (t *table) aim(ctx context.Context, obs *battleship.Observation) (battleship.Cell, error) {
	if len(obs.Pending) == 0 {
		t.showBoards(view.Shots("Enemy waters", t.rules, obs.Shots))
		t.sayAfloat(t.rules, obs.Shots)
	}
	prompt := fmt.Sprintf("shot %d", len(obs.Shots)+len(obs.Pending)+1)
	if t.rules.Salvo {
		prompt += fmt.Sprintf(" (%d left in this volley)", obs.ShotsLeft)
	} else if t.Settings.Duel && obs.ShotsLeft > 1 {
		prompt += fmt.Sprintf(" (%d this turn)", obs.ShotsLeft)
	}
	for len(t.typed) == 0 {
		switch line, err := t.ask(ctx, prompt); {
		case err != nil:
			return 0, err
		case line == "hint" || line == "h":
			odds, err := t.solver.Solve(obs.Shots)
			if err != nil {
				return 0, err
			}
			t.advise(t.Console, obs.Shots, odds, obs.Pending, obs.ShotsLeft)
		case line == "" || line == "help" || line == "?":
			t.say(shootHelp)
		default:
			if t.typed, err = t.parseCells(line, obs); err != nil {
				t.say("Not taken: %v.", err)
			}
		}
	}
	cell := t.typed[0]
	t.typed = t.typed[1:]
	return cell, nil
}

// parseCells reads one fresh cell, or under salvo as many as the volley has left.
func (t *table) parseCells(line string, obs *battleship.Observation) (cells []battleship.Cell, err error) {
	names := []string{line}
	if t.rules.Salvo {
		names = strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" ,;", r) })
	}
	if len(names) > obs.ShotsLeft {
		return nil, fmt.Errorf("the volley has only %s left", textio.Counted(obs.ShotsLeft, "shot"))
	}
	for _, name := range names {
		cell, err := battleship.ParseCell(name)
		switch {
		case err != nil:
			return nil, err
		case !t.rules.Contains(cell):
			return nil, fmt.Errorf("%v is off the board", cell)
		case slices.ContainsFunc(obs.Shots, func(s battleship.Shot) bool { return s.Cell == cell }):
			return nil, fmt.Errorf("you have shot %v before", cell)
		case slices.Contains(obs.Pending, cell) || slices.Contains(cells, cell):
			return nil, fmt.Errorf("%v is in this volley already", cell)
		}
		cells = append(cells, cell)
	}
	return cells, nil
}

func (t *table) showBoards(enemy *view.Board) {
	if !t.Settings.Duel {
		t.show(enemy)
		return
	}
	t.show(enemy, view.Fleet("Your fleet", t.rules, t.engine.Target(opponent).Fleet(), t.engine.Fired(opponent)))
}

func (t *table) conclude(out *sim.Outcome) {
	t.engine.Outcome(out)
	t.showBoards(view.Fleet("Enemy waters", t.rules, t.engine.Target(person).Fleet(), t.engine.Fired(person)))
	if out.Seats[person].Won {
		t.say("You win: the fleet is sunk in %s.", textio.Counted(len(t.engine.Fired(person)), "shot"))
	} else {
		t.say("You lose: %s sank your fleet in %s.", t.Opponent.Name, textio.Counted(len(t.engine.Fired(opponent)), "shot"))
	}
}

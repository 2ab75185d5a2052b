package climb

import (
	"context"
	"fmt"
	"time"

	"github.com/playout/playout/internal/botref"
	"github.com/playout/playout/internal/extern"
	"github.com/playout/playout/sim"
	"github.com/playout/playout/sim/warrior"
)

// A RubyPlayer is the Player of a player.rb. One process plays all its levels, so its globals carry over as in the gem.
type RubyPlayer struct {
	agent sim.Agent[warrior.Observation, warrior.Action]
}

// StartPlayer checks the syntax of the folder's player.rb, and returns it ready to play.
func (f *Folder) StartPlayer(ctx context.Context, ruby extern.Adapter, moveTimeout time.Duration) (*RubyPlayer, error) {
	game := &warrior.Game{Info: sim.Info{Name: "warrior", Rules: warrior.RulesVersion, Seats: 1}}
	settings := map[string]any{"climb": true, "name": f.Profile.Warrior()}
	ref := botref.Ref{Text: f.Player(), Kind: botref.File, Name: f.Player()}
	entrant, err := extern.Open(ctx, game, ref, extern.Options{Settings: settings, MoveTimeout: moveTimeout, Adapters: []extern.Adapter{ruby}})
	if err != nil {
		return nil, err
	}
	return &RubyPlayer{agent: entrant.Remote.NewAgent(true)}, nil
}

// Act asks play_turn. Whatever would forfeit a game of a run is an error here.
func (p *RubyPlayer) Act(ctx context.Context, obs *warrior.Observation) (warrior.Action, string, error) {
	// The clock seeds rand, so that a player who leaves things to chance can try again.
	questions := []sim.Question[warrior.Observation, warrior.Action]{
		{First: obs.Turn() == 1, Seed: uint64(time.Now().UnixNano()) << 11, Observation: obs},
	}
	fault, err := p.agent.Answer(ctx, questions)
	if fault == nil {
		fault = questions[0].Fault
	}
	if err == nil && fault != nil {
		err = fmt.Errorf("%s failed in turn %d (%s):\n%s", playerFile, obs.Turn(), fault.Kind, fault.Detail)
	}
	return questions[0].Action, questions[0].Printed, err
}

// Close ends the process.
func (p *RubyPlayer) Close() error { return p.agent.Close() }

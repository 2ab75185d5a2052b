package doom

import (
	"fmt"
	"strings"

	"github.com/playout/playout/sim"
)

var endingSentences = [...]string{
	Goal:      "The goal is reached.",
	Died:      "The player dies.",
	Missed:    "The rocket is spent.",
	Timeout:   "Time is up.",
	Truncated: "The episode is cut short at the cap on its length.",
}

// Narrate makes the environment report shots, wounds, deaths, arrivals, items and the ending; nil turns that off.
func (e *Env) Narrate(tell func(sim.Event)) { e.tell = tell }

// say must be called only while someone listens. Callers check, so that a silent game does not box the arguments.
func (e *Env) say(kind, format string, args ...any) {
	e.tell(sim.Event{Kind: kind, Seat: 0, Text: fmt.Sprintf(format, args...)})
}

func (b *body) name() string {
	if b.id == playerID {
		return "the player"
	}
	return fmt.Sprintf("%s %d", strings.ReplaceAll(b.kind.String(), "_", " "), b.id)
}

func (e *Env) attackerName(attacker *body) string {
	switch {
	case attacker != nil:
		return attacker.name()
	case e.script.acidFloor:
		return "the floor"
	}
	return "a dead imp's fireball"
}

func capitalized(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

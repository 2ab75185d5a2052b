package extern

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/playout/playout/internal/botprofile"
	"github.com/playout/playout/internal/textio"
	"github.com/playout/playout/sim"
)

// A session is a process that has answered the greeting, with the account of what it has spent.
type session struct {
	*process
	bot      *bot
	params   json.RawMessage // the values that it plays with
	binary   bool            // messages have the binary form
	outcomes []outcome       // of games that have ended since its last message

	decisions uint64
	startup   time.Duration // CPU time before its first turn
	sampled   time.Duration // CPU time that its samples account for
	sampledAt time.Time

	// These are kept under a limit on a game's time.
	gameTimes map[int]time.Duration // by slot
	booked    time.Duration         // the CPU time that they account for
}

// A request is a message that holds no turn. It has one of these keys, and goes only to a bot that knows that key.
type request struct {
	View     *layouts        `json:"view,omitempty"`
	Outcomes []outcome       `json:"outcomes,omitempty"`
	Params   json.RawMessage `json:"params,omitempty"`  // for the games that start from now on
	Samples  bool            `json:"samples,omitempty"` // asks for those that it has taken since it was last asked
}

// An outcome is what a bot is told of the end of one of its games.
type outcome struct {
	ID     int     `json:"id"`
	Score  float64 `json:"score"`
	Won    bool    `json:"won"`
	Length int     `json:"length"`
	Ending string  `json:"ending"`
	Fate   string  `json:"fate"`
}

// A response answers a request.
type response struct {
	Error   string `json:"error"`
	Samples []struct {
		Stack []botprofile.Frame `json:"stack"`
		Nanos time.Duration      `json:"nanos"`
	} `json:"samples"`
}

// samplePeriod is how often samples are fetched. A process that is killed loses those since.
const samplePeriod = 100 * time.Millisecond

// request makes one. After a fault, the process is of no more use.
func (s *session) request(ctx context.Context, r request) (answer response, fault *sim.Fault) {
	message, _ := json.Marshal(r)
	if message = append(message, '\n'); s.binary {
		message = append(appendMessageHeader(nil, 0, 0, 0, len(message)), message...)
	}
	line, _, fault := s.exchange(ctx, message, s.bot.startTime(), false)
	if fault == nil && json.Unmarshal(line, &answer) != nil {
		fault = garbage("it answered %s instead of {}; %s", textio.Quote(string(line)), printHint)
	}
	return answer, fault
}

// setUp makes a request without which the bot cannot play.
func (s *session) setUp(ctx context.Context, r request) error {
	if r.View != nil && s.bot.welcome.Batch {
		widen(s.stdin)
	}
	answer, fault := s.request(ctx, r)
	if fault != nil {
		answer.Error = fault.Detail
	}
	if answer.Error != "" {
		return cmp.Or(ctx.Err(), s.bot.cannotStart(errors.New(clip(answer.Error))))
	}
	return nil
}

// tellOutcomes sends those that are waiting.
func (s *session) tellOutcomes(ctx context.Context) *sim.Fault {
	if len(s.outcomes) == 0 {
		return nil
	}
	answer, fault := s.request(ctx, request{Outcomes: s.outcomes})
	if s.outcomes = s.outcomes[:0]; fault != nil {
		answer.Error = fault.Detail
	}
	if answer.Error != "" && ctx.Err() == nil {
		s.bot.warnOfOutcome(clip(answer.Error))
	}
	return fault
}

// fetchSamples asks an adapter for its samples, if a profile is being made and it was last asked that long ago.
func (s *session) fetchSamples(ctx context.Context, period time.Duration) *sim.Fault {
	if s.bot.recording == nil || s.launcher.isCommand() || time.Since(s.sampledAt) < period {
		return nil
	}
	answer, fault := s.request(ctx, request{Samples: true})
	for _, sample := range answer.Samples {
		s.record(sample.Stack, sample.Nanos)
		s.sampled += sample.Nanos
	}
	s.sampledAt = time.Now()
	return fault
}

func (s *session) record(stack []botprofile.Frame, cpu time.Duration) {
	if s.bot.recording != nil {
		s.bot.recording.AddTime(s.bot.greeting.Game, s.bot.name, stack, cpu)
	}
}

// end closes the process, and books what it has spent.
func (s *session) end(wait time.Duration) {
	if s.close(wait); s.decisions == 0 {
		s.startup = s.used
	}
	s.bot.meter.Add(s.decisions, s.used-s.startup, 0)
	s.record([]botprofile.Frame{{Function: botprofile.Starting}}, s.startup)
	s.record(nil, s.used-s.startup-s.sampled)
}

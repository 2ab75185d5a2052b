package extern

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/playout/playout/sim"
)

// An agent puts questions to one process, which it starts when there is none.
type agent[O, A any] struct {
	bot     *bot
	info    *sim.Info
	use     purpose
	params  json.RawMessage
	session *session
	reader  answerReader[A]
	flat    *flatCodec[O, A] // nil for JSON
	message []byte

	lostTo     *sim.Fault   // what ended a process as it was told outcomes
	begunSince map[int]bool // the slots whose games the next process knows
}

func newAgent[O, A any](b *bot, game *sim.Game[O, A], view *flatView[O, A], listen bool) *agent[O, A] {
	a := &agent[O, A]{bot: b, info: &game.Info, params: b.greeting.Params}
	a.reader = answerReader[A]{parse: game.ParseAction, known: map[string]A{}, unknownKey: b.warnOfKey, counts: b.countReader()}
	if listen {
		a.use = forReplay
	}
	if view != nil {
		a.flat = &flatCodec[O, A]{flatView: view, counts: b.countReader()}
	}
	return a
}

// Finish keeps the outcome for the next message, if the bot has asked for it and has not forfeited.
func (a *agent[O, A]) Finish(slot, seat int, out *sim.Outcome) {
	own := out.Seats[seat]
	if !a.bot.welcome.Outcomes || a.session == nil || own.Fault != nil {
		return
	}
	name := func(names []string, i int) string {
		if i < 0 || i >= len(names) {
			return ""
		}
		return names[i]
	}
	a.session.outcomes = append(a.session.outcomes, outcome{
		ID: slot, Score: a.info.Points(own.Score), Won: own.Won, Length: out.Length,
		Ending: name(a.info.Endings, out.Ending), Fate: name(a.info.Fates, int(own.Fate)),
	})
}

// SetParams gives the values of all the bot's parameters for the games that follow, and must come while none is in
// flight. An adapter's process goes on with them, and a command is started again. The bot is not asked anew whether
// it plays, and its hash stays that of the entrant.
func (a *agent[O, A]) SetParams(params []sim.Param) { a.params = encodeParams(params) }

func (a *agent[O, A]) Close() error {
	if a.session == nil {
		return nil
	}
	if a.session.tellOutcomes(context.Background()) == nil {
		a.session.fetchSamples(context.Background(), 0)
	}
	a.end(grace)
	return nil
}

func (a *agent[O, A]) end(wait time.Duration) {
	a.session.end(wait)
	a.session = nil
}

// prepare leaves the agent with a process that has its parameters.
func (a *agent[O, A]) prepare(ctx context.Context) (err error) {
	switch {
	case a.session == nil:
	case bytes.Equal(a.session.params, a.params):
		return nil
	case a.bot.launcher.isCommand():
		a.end(grace)
	default:
		a.session.params = a.params
		if err = a.session.setUp(ctx, request{Params: a.params}); err != nil {
			a.end(0)
		}
		return err
	}
	a.session, _, err = a.bot.start(ctx, a.params, a.use)
	return err
}

func (a *agent[O, A]) Answer(ctx context.Context, questions []sim.Question[O, A]) (fault *sim.Fault, err error) {
	if fault := a.tellOutcomes(ctx, questions); fault != nil {
		return fault, ctx.Err()
	}
	if err := a.compose(questions); err != nil {
		return nil, err
	}
	if err := a.prepare(ctx); err != nil {
		return nil, err
	}
	fault, inStep := a.ask(ctx, questions)
	if fault == nil && a.bot.Memory > 0 && ranOutOfMemory(questions) {
		fault, inStep = memoryFault(a.bot.Memory), false
	}
	// A bot that plays one game at a time may have global state, which a failed turn must not spoil for later games.
	spoiled := !a.bot.welcome.Batch && (fault != nil || questions[0].Fault != nil)
	if fault == nil {
		fault = a.session.fetchSamples(ctx, samplePeriod)
		inStep = fault == nil
	}
	// Whatever an interruption does to a bot is no fault of its own.
	if err = ctx.Err(); !inStep || spoiled || err != nil {
		a.end(0)
	}
	return fault, err
}

// tellOutcomes sends those that are waiting. If that ends the process no game is at fault, but those that were under
// way must be played again: the fault is returned once one of them is asked about.
func (a *agent[O, A]) tellOutcomes(ctx context.Context, questions []sim.Question[O, A]) (fault *sim.Fault) {
	if a.session != nil {
		if fault := a.session.tellOutcomes(ctx); fault != nil {
			a.end(0)
			a.lostTo, a.begunSince = fault, map[int]bool{}
		}
	}
	for i := 0; a.lostTo != nil && i < len(questions); i++ {
		if slot := questions[i].Slot; questions[i].First {
			a.begunSince[slot] = true
		} else if !a.begunSince[slot] {
			fault, a.lostTo = a.lostTo, nil
		}
	}
	return fault
}

// ask sends the message. Unless it returns inStep, the process is of no more use.
func (a *agent[O, A]) ask(ctx context.Context, questions []sim.Question[O, A]) (fault *sim.Fault, inStep bool) {
	receive, records := a.session.readLine, a.flat != nil && !a.bot.welcome.JSONAnswers
	if records {
		receive = func() ([]byte, error) { return a.flat.receive(a.session.process, len(questions)) }
	}
	limit := a.allowanceFor(questions)
	reply, printed, fault := a.session.exchangeBy(ctx, receive, a.message, limit, a.use == forReplay)
	if a.bot.GameTime > 0 && (fault == nil || fault.Kind == sim.FaultTimeout) {
		fault = cmp.Or(a.bookTime(questions, limit), fault)
	}
	if a.session.decisions += uint64(len(questions)); a.use == forReplay {
		questions[0].Printed = printed
	}
	switch {
	case fault != nil:
	case records:
		return a.flat.read(reply, questions)
	default:
		fault = a.read(reply, questions)
	}
	return fault, fault == nil
}

// publicSeed keeps 53 bits, which are exact in a language whose numbers are all doubles.
func publicSeed(seed uint64) uint64 { return seed >> 11 }

func (a *agent[O, A]) compose(questions []sim.Question[O, A]) (err error) {
	if a.flat != nil {
		a.message = a.flat.compose(a.message, questions)
		return nil
	}
	message, batch := a.message[:0], a.bot.welcome.Batch
	if batch {
		message = append(message, '[')
	}
	for i := range questions {
		if i > 0 {
			message = append(message, ',')
		}
		if message, err = appendTurn(message, &questions[i], a.bot.launcher.encode); err != nil {
			return err
		}
	}
	if batch {
		message = append(message, ']')
	}
	a.message = append(message, '\n')
	return nil
}

// A legalLister is an observation that comes with the legal actions.
type legalLister interface{ AppendLegal([]byte) []byte }

func appendTurn[O, A any](message []byte, question *sim.Question[O, A], encode func([]byte, any) []byte) ([]byte, error) {
	message = strconv.AppendInt(append(message, `{"id":`...), int64(question.Slot), 10)
	if question.First {
		message = strconv.AppendInt(append(message, `,"start":{"seat":`...), int64(question.Seat), 10)
		message = append(strconv.AppendUint(append(message, `,"seed":`...), publicSeed(question.Seed), 10), '}')
	}
	if lister, ok := any(question.Observation).(legalLister); ok && encode == nil {
		message = lister.AppendLegal(append(message, `,"legal":`...))
	}
	message = append(message, `,"observation":`...)
	if encode != nil {
		return append(encode(message, question.Observation), '}'), nil
	}
	if appender, ok := any(question.Observation).(interface{ AppendJSON([]byte) []byte }); ok {
		return append(appender.AppendJSON(message), '}'), nil
	}
	observation, err := json.Marshal(question.Observation)
	if err != nil {
		return nil, fmt.Errorf("cannot send an observation: %w", err)
	}
	return append(append(message, observation...), '}'), nil
}

func (a *agent[O, A]) read(line []byte, questions []sim.Question[O, A]) *sim.Fault {
	answers, fault := a.reader.split(line, a.bot.welcome.Batch, len(questions))
	for i := 0; fault == nil && i < len(answers); i++ {
		questions[i].Action, questions[i].Fault, fault = a.reader.read(answers[i], questions[i].Counter)
	}
	return fault
}

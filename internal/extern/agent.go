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
	listen  bool
	params  json.RawMessage
	session *session
	reader  answerReader[A]
	message []byte
}

func newAgent[O, A any](b *bot, game *sim.Game[O, A], listen bool) *agent[O, A] {
	reader := answerReader[A]{parse: game.ParseAction, known: map[string]A{}, unknownKey: b.warnOfKey}
	return &agent[O, A]{bot: b, listen: listen, params: b.greeting.Params, reader: reader}
}

// SetParams gives the values of all the bot's parameters for the games that follow, and must come while none is in
// flight. An adapter's process goes on with them, and a command is started again. The bot is not asked anew whether
// it plays, and its hash stays that of the entrant.
func (a *agent[O, A]) SetParams(params []sim.Param) { a.params = encodeParams(params) }

func (a *agent[O, A]) Close() error {
	if a.session != nil {
		a.session.fetchSamples(context.Background(), 0)
		a.end(grace)
	}
	return nil
}

func (a *agent[O, A]) end(wait time.Duration) {
	a.session.end(wait)
	a.session = nil
}

// prepare leaves the agent with a process that has its parameters.
func (a *agent[O, A]) prepare(ctx context.Context) (err error) {
	if a.session != nil && !bytes.Equal(a.session.params, a.params) {
		if !a.bot.launcher.isCommand() {
			if err = a.session.setParams(ctx, a.params); err != nil {
				a.end(0)
				return cmp.Or(ctx.Err(), err)
			}
			return nil
		}
		a.end(grace)
	}
	if a.session == nil {
		a.session, _, err = a.bot.start(ctx, a.params, a.listen)
	}
	return err
}

func (a *agent[O, A]) Answer(ctx context.Context, questions []sim.Question[O, A]) (fault *sim.Fault, err error) {
	if err := a.compose(questions); err != nil {
		return nil, err
	}
	if err := a.prepare(ctx); err != nil {
		return nil, err
	}
	line, printed, fault := a.session.exchange(ctx, a.message, a.bot.MoveTimeout, a.listen)
	if a.session.decisions += uint64(len(questions)); a.listen {
		questions[0].Printed = printed
	}
	if fault == nil {
		fault = a.read(line, questions)
	}
	// A bot that plays one game at a time may have global state, which a failed turn must not spoil for later games.
	spoiled := !a.bot.welcome.Batch && questions[0].Fault != nil
	if fault == nil {
		fault = a.session.fetchSamples(ctx, samplePeriod)
	}
	// Whatever an interruption does to a bot is no fault of its own.
	if err = ctx.Err(); fault != nil || spoiled || err != nil {
		a.end(0)
	}
	return fault, err
}

func (a *agent[O, A]) compose(questions []sim.Question[O, A]) (err error) {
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

func appendTurn[O, A any](message []byte, question *sim.Question[O, A], encode func([]byte, any) []byte) ([]byte, error) {
	message = strconv.AppendInt(append(message, `{"id":`...), int64(question.Slot), 10)
	if question.First {
		message = strconv.AppendInt(append(message, `,"start":{"seat":`...), int64(question.Seat), 10)
		// 53 bits are exact in a language whose numbers are all doubles.
		message = append(strconv.AppendUint(append(message, `,"seed":`...), question.Seed>>11, 10), '}')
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
		questions[i].Action, questions[i].Fault, fault = a.reader.read(answers[i])
	}
	return fault
}

package sim

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/playout/playout/internal/textio"
)

// The limits on what a bot counts.
const (
	maxCountNames  = 64
	maxCountName   = 64 // characters
	maxCountAmount = 1e12
	countUnit      = 1e6 // amounts are kept in millionths
)

// furtherNames stands last among the counts of a game that had too many names.
const furtherNames = "(further names)"

// A Counter takes what a bot counts in one game, such as its missed shots. A Go bot embeds one, and the runner empties
// it for each game. Results give the counts for the bot's wins and for its losses; digests leave them out.
//
// A name is cut to 64 characters. Of more than 64 names, those are kept that come first in the alphabet, with the
// names that hold a digit after all others. A game's amount is rounded to millionths, and held within ±1e12.
type Counter struct {
	list    []namedAmount // in the order of compareCountNames
	further bool
}

type namedAmount struct {
	name   string
	amount float64
}

// A CountingBot is a Bot that embeds a Counter, or that wraps one that does. An Agent that is also a Bot may be one.
type CountingBot interface {
	// BotCounter returns the same counter each time, or nil if the bot counts nothing.
	BotCounter() *Counter
}

// BotCounter makes a bot that embeds the counter a CountingBot.
func (c *Counter) BotCounter() *Counter { return c }

// CounterOf returns the counter of a CountingBot, and nil for anything else.
func CounterOf(bot any) *Counter {
	if counting, ok := bot.(CountingBot); ok {
		return counting.BotCounter()
	}
	return nil
}

// Count adds 1 to a name's count.
func (c *Counter) Count(name string) { c.CountBy(name, 1) }

// CountBy adds an amount to a name's count. An amount of 0, or a nil counter, counts nothing. It panics on NaN.
func (c *Counter) CountBy(name string, amount float64) {
	if c == nil || amount == 0 {
		return
	}
	if math.IsNaN(amount) {
		panic(fmt.Sprintf("the amount counted for %s is NaN", textio.Quote(name)))
	}
	at := slices.IndexFunc(c.list, func(have namedAmount) bool { return have.name == name })
	if at < 0 {
		if at = c.insert(cleanCountName(name)); at < 0 {
			return
		}
	}
	c.list[at].amount = min(max(c.list[at].amount+amount, -maxCountAmount), maxCountAmount)
}

// insert returns the place of a name, or -1 if it is not kept.
func (c *Counter) insert(name string) int {
	at, found := slices.BinarySearchFunc(c.list, name, func(have namedAmount, name string) int { return compareCountNames(have.name, name) })
	switch {
	case found:
		return at
	case at == maxCountNames || name == furtherNames:
		c.further = true
		return -1
	case len(c.list) == maxCountNames:
		c.list, c.further = c.list[:maxCountNames-1], true
	}
	c.list = slices.Insert(c.list, at, namedAmount{name: name})
	return at
}

// compareCountNames decides which names are kept. With a fixed order, a name that is among the first of all games is
// among the first of any share of them, so its figures do not depend on how the games are split. Digits come last,
// since a number in a name is what makes too many.
func compareCountNames(a, b string) int {
	digits := func(name string) int {
		for i := range len(name) {
			if name[i]-'0' < 10 {
				return 1
			}
		}
		return 0
	}
	return cmp.Or(digits(a)-digits(b), strings.Compare(a, b))
}

// cleanCountName makes a name one short line of UTF-8 that cannot steer a terminal.
func cleanCountName(name string) string {
	plain := name != "" && len(name) <= maxCountName
	for i := 0; plain && i < len(name); i++ {
		plain = ' ' <= name[i] && name[i] <= '~'
	}
	if plain {
		return name
	}
	name = strings.NewReplacer("\n", " ", "\t", " ").Replace(textio.Printable(name[:min(len(name), (maxCountName+1)*utf8.UTFMax)]))
	if runes := []rune(name); len(runes) > maxCountName {
		return string(runes[:maxCountName-1]) + "…"
	}
	return cmp.Or(name, "(no name)")
}

func (c *Counter) reset() { c.list, c.further = c.list[:0], false }

// counts returns a copy of what has been counted, or nil if that is nothing.
func (c *Counter) counts() *Counts {
	if c == nil || len(c.list) == 0 && !c.further {
		return nil
	}
	counts := &Counts{slices.Clone(c.list)}
	for i := range counts.list {
		counts.list[i].amount = toMillionths(counts.list[i].amount)
	}
	if c.further {
		counts.list = append(counts.list, namedAmount{furtherNames, 1})
	}
	return counts
}

func toMillionths(amount float64) float64 {
	if amount == math.Trunc(amount) {
		return amount
	}
	return math.Round(amount*countUnit) / countUnit
}

// Counts are what a bot counted in one game or turn. They never change, and nil holds none. As JSON they are an object.
type Counts struct{ list []namedAmount }

// All yields each name with its amount.
func (c *Counts) All() iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		for i := 0; c != nil && i < len(c.list) && yield(c.list[i].name, c.list[i].amount); i++ {
		}
	}
}

// Of returns a name's amount, and whether it was counted.
func (c *Counts) Of(name string) (amount float64, counted bool) {
	for have, amount := range c.All() {
		if have == name {
			return amount, true
		}
	}
	return 0, false
}

// since returns what has been added to earlier counts.
func (c *Counts) since(earlier *Counts) *Counts {
	var added Counter
	for name, amount := range c.All() {
		before, _ := earlier.Of(name)
		added.CountBy(name, amount-before)
	}
	return added.counts()
}

// String lists the counts, as in "missed shot: 2, risk: 0.25".
func (c *Counts) String() string {
	var parts []string
	for name, amount := range c.All() {
		parts = append(parts, name+": "+strconv.FormatFloat(amount, 'f', -1, 64))
	}
	return strings.Join(parts, ", ")
}

// MarshalJSON writes an object.
func (c *Counts) MarshalJSON() ([]byte, error) {
	text := bytes.NewBufferString("{")
	names := json.NewEncoder(text)
	names.SetEscapeHTML(false)
	for name, amount := range c.All() {
		if text.Len() > 1 {
			text.WriteByte(',')
		}
		_ = names.Encode(name) // a string always has JSON
		text.Truncate(text.Len() - len("\n"))
		text.Write(strconv.AppendFloat(append(text.AvailableBuffer(), ':'), amount, 'f', -1, 64))
	}
	return append(text.Bytes(), '}'), nil
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (c *Counts) UnmarshalJSON(data []byte) error {
	var amounts map[string]float64
	if err := json.Unmarshal(data, &amounts); err != nil {
		return err
	}
	var counter Counter
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		if at := counter.insert(cleanCountName(name)); at >= 0 { // even a name whose amounts cancelled out
			counter.CountBy(counter.list[at].name, amounts[name])
		}
	}
	*c = *cmp.Or(counter.counts(), &Counts{})
	return nil
}

// findCounters notes the counters of the seated bots, and of the agents that stand in for some.
func (g *gameState[O, A]) findCounters(agents []Bot[O, A]) {
	g.counting = 0
	for seat, bot := range g.bots {
		if bot == nil {
			bot = agents[seat]
		}
		if g.counters[seat] = CounterOf(bot); g.counters[seat] != nil {
			g.counting |= 1 << seat
		}
	}
}

func (g *gameState[O, A]) resetCounters() {
	for seats := g.counting; seats != 0; seats = seats.Rest() {
		g.counters[seats.First()].reset()
	}
}

func (g *gameState[O, A]) takeCounts(out *Outcome) {
	for seats := g.counting; seats != 0; seats = seats.Rest() {
		out.Seats[seats.First()].Counts = g.counters[seats.First()].counts()
	}
}

// clearCounts serves engines and loops that set an outcome field by field.
func clearCounts(outcomes []Outcome) {
	for i := range outcomes {
		for seat := range outcomes[i].Seats {
			outcomes[i].Seats[seat].Counts = nil
		}
	}
}

// playCounting stops after each game to take the counts, so that a game's own loop need know nothing of them.
func (s *stepper[O, A]) playCounting(seed, first uint64, out []Outcome) {
	play := s.loop
	if play == nil {
		play = s.step
	}
	for i := range out {
		s.resetCounters()
		s.labels.enter(shortcutPhase)
		play(seed, first+uint64(i), out[i:i+1])
		s.takeCounts(&out[i])
	}
}

// seatCounters gives a flight a counter for each seat whose bot may count.
func (b *batcher[O, A]) seatCounters(f *flight[O, A]) {
	f.findCounters(b.local.agents)
	for seats := b.remote &^ f.counting; seats != 0; seats = seats.Rest() {
		f.counters[seats.First()] = &f.ofAgents[seats.First()]
	}
	f.counting |= b.remote
}

// counted notes what each bot has counted since its last turn.
func (r *recorder[O, A]) counted(counters []*Counter) {
	if r == nil {
		return
	}
	for i := range r.turns {
		seat := &r.replay.Seats[r.turns[i].Seat]
		now := counters[r.turns[i].Seat].counts()
		r.turns[i].Counts, seat.Counts = now.since(seat.Counts), now
	}
}

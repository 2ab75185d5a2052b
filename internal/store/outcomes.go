package store

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/playout/playout/sim"
)

// An outcome is varints: its length, its ending, and for each seat its traits and its score. The traits are the bits
// below, then the fate times the number of roles, plus the role. A fault's kind and detail follow as strings with
// their lengths, unless they are those of the record's last fault. Counts, as a string of JSON, come before that.
const (
	wonBit    = 1 << iota
	detailBit // a fault or counts follow
	traitBits = iota

	sameFault, newFault, noFault, withCounts = 0, 1, 2, 3
	maxFaultBytes                            = 24 << 10
	// ownName stands for a bot's name in a fault, since the bot may be found under another later.
	ownName = "\x00\x01"
)

// A codec writes or reads the outcomes of one record.
type codec struct {
	info  *sim.Info
	names []string // by seat
	last  sim.Fault
}

func (c *codec) roles() uint64 { return uint64(max(len(c.info.Roles), 1)) }

func (c *codec) append(body []byte, out *sim.Outcome) []byte {
	body = binary.AppendUvarint(binary.AppendUvarint(body, uint64(out.Length)), uint64(out.Ending))
	for i := range out.Seats {
		seat := &out.Seats[i]
		traits := (uint64(seat.Fate)*c.roles() + uint64(seat.Role)) << traitBits
		if seat.Won {
			traits |= wonBit
		}
		if seat.Fault != nil || seat.Counts != nil {
			traits |= detailBit
		}
		if body = binary.AppendVarint(binary.AppendUvarint(body, traits), seat.Score); seat.Counts != nil {
			text, _ := seat.Counts.MarshalJSON()
			if body = append(binary.AppendUvarint(append(body, withCounts), uint64(len(text))), text...); seat.Fault == nil {
				body = append(body, noFault)
			}
		}
		if seat.Fault != nil {
			body = c.appendFault(body, sim.Fault{Kind: seat.Fault.Kind, Detail: strings.ReplaceAll(seat.Fault.Detail, c.names[i], ownName)})
		}
	}
	return body
}

func (c *codec) appendFault(body []byte, fault sim.Fault) []byte {
	if fault == c.last {
		return append(body, sameFault)
	}
	body, c.last = append(body, newFault), fault
	for _, text := range []string{fault.Kind, fault.Detail} {
		text = text[:min(len(text), maxFaultBytes)]
		body = append(binary.AppendUvarint(body, uint64(len(text))), text...)
	}
	return body
}

var errNotOutcomes = errors.New("a record does not hold outcomes of this game")

func (c *codec) read(from *cursor, out *sim.Outcome) error {
	length, ending := from.uint(), from.uint()
	out.Length, out.Ending = int(length), int(ending)
	fits := out.Length >= 0 && ending < uint64(len(c.info.Endings))
	for i := range out.Seats {
		traits, score := from.uint(), from.uint()
		fate, role := traits>>traitBits, uint64(0)
		if roles := c.roles(); roles > 1 {
			fate, role = fate/roles, fate%roles
		}
		fits = fits && fate < uint64(max(len(c.info.Fates), 1))
		out.Seats[i] = sim.SeatOutcome{Score: int64(score>>1) ^ -int64(score&1), Won: traits&wonBit != 0, Fate: uint8(fate), Role: uint8(role)}
		if traits&detailBit == 0 {
			continue
		}
		detail := from.uint()
		if detail == withCounts {
			out.Seats[i].Counts = new(sim.Counts)
			fits = out.Seats[i].Counts.UnmarshalJSON([]byte(from.text())) == nil && fits
			detail = from.uint()
		}
		switch detail {
		case noFault:
			continue
		case newFault:
			c.last = sim.Fault{Kind: from.text(), Detail: from.text()}
		}
		out.Seats[i].Fault = &sim.Fault{Kind: c.last.Kind, Detail: strings.ReplaceAll(c.last.Detail, ownName, c.names[i])}
	}
	if from.bad || !fits {
		return errNotOutcomes
	}
	return nil
}

// A cursor reads values from a body. Once it is bad they are all zero.
type cursor struct {
	rest []byte
	bad  bool
}

func (c *cursor) uint() uint64 {
	value, size := binary.Uvarint(c.rest)
	if size <= 0 {
		c.rest, c.bad = nil, true
		return 0
	}
	c.rest = c.rest[size:]
	return value
}

func (c *cursor) text() (text string) {
	if size := c.uint(); size <= uint64(len(c.rest)) {
		text, c.rest = string(c.rest[:size]), c.rest[size:]
	} else {
		c.rest, c.bad = nil, true
	}
	return text
}

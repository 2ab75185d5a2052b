package climb

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

var errNotGemProfile = errors.New("it is not a profile of the rubywarrior gem")

// parseGemProfile reads the gem's .profile: Base64 of a Ruby Marshal dump. It is parsed here, since Ruby's own loader
// would build any object that the file asked for.
func parseGemProfile(text []byte) (Profile, error) {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(string(text)), ""))
	dump, marshalled := strings.CutPrefix(string(data), "\x04\x08")
	if err != nil || !marshalled {
		return Profile{}, errNotGemProfile
	}
	m := unmarshaller{rest: dump}
	object, _ := m.value(0).(rubyObject)
	if m.err != nil {
		return Profile{}, fmt.Errorf("the gem's profile is damaged: %w", m.err)
	}
	if object.class != "RubyWarrior::Profile" {
		return Profile{}, errNotGemProfile
	}
	p := Profile{Format: profileFormat}
	path, _ := object.fields["@tower_path"].(string)
	path = strings.TrimRight(path, `/\`)
	p.Tower = path[strings.LastIndexAny(path, `/\`)+1:]
	p.Name, _ = object.fields["@warrior_name"].(string)
	p.Level, _ = object.fields["@level_number"].(int)
	p.Score, _ = object.fields["@score"].(int)
	p.EpicScore, _ = object.fields["@epic_score"].(int)
	p.EpicRatio, _ = object.fields["@average_grade"].(float64)
	if p.Epic, _ = object.fields["@epic"].(bool); p.Epic {
		const levelsOfGem = 9
		if p.Level, _ = object.fields["@last_level_number"].(int); p.Level == 0 {
			p.Level = levelsOfGem
		}
	}
	p.Level = max(p.Level, 1) // the gem saves 0 until the first level has been written out
	return p, p.check()
}

type rubyObject struct {
	class  string
	fields map[string]any
}

// An unmarshaller reads the part of Marshal 4.8 that a profile uses. Arrays and hashes are skipped.
type unmarshaller struct {
	rest             string
	symbols, objects []any // the targets of back-references
	err              error
}

func (m *unmarshaller) fail(reason string) {
	if m.rest = ""; m.err == nil {
		m.err = errors.New(reason)
	}
}

func (m *unmarshaller) take(n int) (taken string) {
	if n < 0 || n > len(m.rest) {
		m.fail("it is cut short")
		return ""
	}
	taken, m.rest = m.rest[:n], m.rest[n:]
	return taken
}

func (m *unmarshaller) byte() byte {
	if taken := m.take(1); taken != "" {
		return taken[0]
	}
	return 0
}

// integer reads a small value raised by 5, or a count of up to four bytes and then those bytes, lowest first.
func (m *unmarshaller) integer() int {
	head := int(int8(m.byte()))
	switch {
	case head > 4:
		return head - 5
	case head < -4:
		return head + 5
	}
	n, size := 0, max(head, -head)
	for i := range size {
		n |= int(m.byte()) << (8 * i)
	}
	if head < 0 {
		n -= 1 << (8 * size)
	}
	return n
}

func (m *unmarshaller) value(depth int) any {
	const deepest = 16
	if depth > deepest {
		m.fail("it is nested too deeply")
	}
	switch tag := m.byte(); tag {
	case '0':
		return nil
	case 'T', 'F':
		return tag == 'T'
	case 'i':
		return m.integer()
	case ':':
		return keep(&m.symbols, m.take(m.integer()))
	case '"':
		return keep(&m.objects, m.take(m.integer()))
	case 'f':
		digits, _, _ := strings.Cut(m.take(m.integer()), "\x00") // Ruby 1.8 added bytes of the mantissa
		number, err := strconv.ParseFloat(digits, 64)
		if err != nil {
			m.fail("a number cannot be read")
		}
		return keep(&m.objects, number)
	case ';':
		return m.link(m.symbols)
	case '@':
		return m.link(m.objects)
	case 'I':
		inner := m.value(depth + 1)
		m.pairs(depth) // a string's encoding
		return inner
	case '[':
		keep(&m.objects, nil)
		for n := m.integer(); n > 0 && m.err == nil; n-- {
			m.value(depth + 1)
		}
	case '{':
		keep(&m.objects, nil)
		m.pairs(depth)
	case 'o':
		keep(&m.objects, nil)
		class, _ := m.value(depth + 1).(string)
		return rubyObject{class, m.pairs(depth)}
	default:
		m.fail(fmt.Sprintf("it holds a value of the unknown type %q", tag))
	}
	return nil
}

func keep(table *[]any, value any) any {
	*table = append(*table, value)
	return value
}

func (m *unmarshaller) link(table []any) any {
	if at := m.integer(); at >= 0 && at < len(table) {
		return table[at]
	}
	m.fail("a back-reference leads nowhere")
	return nil
}

func (m *unmarshaller) pairs(depth int) map[string]any {
	pairs := map[string]any{}
	for n := m.integer(); n > 0 && m.err == nil; n-- {
		key, _ := m.value(depth + 1).(string)
		pairs[key] = m.value(depth + 1)
	}
	return pairs
}

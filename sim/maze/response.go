package maze

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/playout/playout/internal/textio"
)

// responses holds the values of a record that may be the model's response, as they are written.
type responses struct {
	response, completion, gptResponse, messages []byte
	otherKey                                    string // one that other tools use for it
	scratch                                     draft
}

var otherResponseKeys = []string{
	"responses", "completions", "output", "outputs", "model_output", "model_response", "model_answer", "generation",
	"generations", "generated_text", "prediction", "reply", "solution_str", "choices", "conversations",
}

// read passes over the value of a key, and keeps it if it may be the response.
func (r *responses) read(s *scanner, key []byte, nested bool) error {
	value, err := s.value()
	if err != nil || isNull(value) {
		return err
	}
	switch name := string(key); {
	case name == "gpt_response" && (!nested || r.gptResponse == nil && !isEmptyString(value)):
		r.gptResponse = value
	case nested:
	case name == "response":
		r.response = value
	case name == "completion":
		r.completion = value
	case name == "messages":
		r.messages = value
	case !isEmptyString(value):
		if i := slices.Index(otherResponseKeys, name); i >= 0 {
			r.otherKey = otherResponseKeys[i]
		}
	}
	return nil
}

func isEmptyString(value []byte) bool { return len(value) == 2 && isQuote(value[0]) }

// settle chooses the response. A generated record has an empty gpt_response, which must not hide one added beside it.
func (r *responses) settle(record *Record) {
	given := func(value []byte) bool { return value != nil && !isEmptyString(value) }
	text, err := record.Response, error(nil)
	switch {
	case given(r.response):
		if text, err = r.appendReply(text, r.response); err == nil && given(r.completion) {
			if other, _ := r.appendReply(nil, r.completion); !bytes.Equal(text, other) {
				err = errors.New(`it differs from the "completion" beside it: keep one`)
			}
		}
	case given(r.completion):
		text, err = r.appendReply(text, r.completion)
	case given(r.gptResponse):
		text, err = r.appendReply(text, r.gptResponse)
	case r.response != nil || r.completion != nil:
	default:
		err = errNoReply
		if given(r.messages) {
			text, err = r.appendReply(text, r.messages)
		}
		switch {
		case !errors.Is(err, errNoReply):
		case r.otherKey != "":
			err = fmt.Errorf(`if the key %q holds it, rename that to "response"`, r.otherKey)
		case r.gptResponse == nil:
			return
		default:
			err = nil
		}
	}
	if record.Response, record.HasResponse = text, err == nil; err != nil {
		record.Response, record.ResponseErr = text[:0], fmt.Errorf("cannot read the response: %w", err)
	}
}

var errNoReply = errors.New("none of its messages is the assistant's")

// appendReply appends the text of a response: a string, a grid, chat messages, or a chat completion with one choice.
func (r *responses) appendReply(out, value []byte) ([]byte, error) {
	s := scanner{text: value}
	switch {
	case isQuote(value[0]):
		return appendUnescaped(out, value[1:len(value)-1]), nil
	case isOpener(value[0]) && s.grid(&r.scratch) && r.scratch.height > 0:
		return append(out, value...), nil
	}
	c := chat{text: out}
	if err := c.read(value, 0); err != nil {
		return out, err
	} else if !c.replied {
		return out, errNoReply
	}
	return c.text, nil
}

// A chat gathers the text of the assistant's last message, without the parts that are reasoning or calls of tools.
type chat struct {
	text    []byte
	replied bool
}

// A chatItem is a message, a part of a message's content, or what wraps a message.
type chatItem struct {
	role, kind, channel string
	content, choices    []byte
	message             []byte
}

func readChatItem(value []byte) (item chatItem, err error) {
	s := scanner{text: value}
	err = s.members(func(key []byte) error {
		value, err := s.value()
		word := func() string { return string(bytes.ToLower(bytes.Trim(value, `"'`))) }
		if err != nil || isNull(value) {
			return err
		}
		switch string(key) {
		case "role", "from":
			item.role = word()
		case "type":
			item.kind = word()
		case "channel":
			item.channel = word()
		case "thought":
			if word() == "true" {
				item.channel = "analysis"
			}
		case "content", "value", "text", "parts":
			item.content = value
		case "choices":
			item.choices = value
		case "message":
			item.message = value
		}
		return nil
	})
	return item, err
}

// elements returns the values in a list.
func elements(list []byte) (values [][]byte, err error) {
	s := scanner{text: list, at: 1}
	for !isCloser(s.peek()) {
		value, err := s.value()
		if err != nil {
			return nil, err
		}
		if values = append(values, value); s.peek() == ',' {
			s.at++
		}
	}
	return values, nil
}

func (c *chat) read(value []byte, depth int) (err error) {
	const maxDepth = 4
	unknown := func(value []byte) error {
		return fmt.Errorf("expected text, or chat messages with a role and a content, not %s",
			textio.Quote(string(value[:min(len(value), 200)])))
	}
	values := [][]byte{value}
	if isOpener(value[0]) {
		if values, err = elements(value); err != nil || len(values) == 0 && depth == 0 {
			return unknown(value)
		}
	}
	for _, value := range values {
		if value[0] != '{' || depth == maxDepth {
			return unknown(value)
		}
		item, err := readChatItem(value)
		switch {
		case err != nil:
		case item.channel == "analysis", item.kind == "thinking", item.kind == "redacted_thinking", item.kind == "reasoning":
			c.replied = true
		case item.choices != nil && isOpener(item.choices[0]):
			if choices, _ := elements(item.choices); len(choices) != 1 {
				return fmt.Errorf("it has %s: give each a record of its own", textio.Counted(len(choices), "choice"))
			}
			err = c.read(item.choices, depth+1)
		case item.message != nil:
			err = c.read(item.message, depth+1)
		case item.role == "assistant", item.role == "model", item.role == "gpt":
			c.text, c.replied = c.text[:0], true
			err = c.readContent(item.content, depth)
		case item.role != "", item.kind == "tool_use", item.kind == "tool_call", item.kind == "refusal":
		case item.content != nil && (item.kind == "text" || item.kind == "output_text" || item.kind == "" && (depth > 0 || len(values) == 1)):
			c.replied = true
			err = c.readContent(item.content, depth)
		default:
			err = unknown(value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *chat) readContent(value []byte, depth int) error {
	switch {
	case value == nil:
	case isQuote(value[0]):
		c.text = appendUnescaped(c.text, value[1:len(value)-1])
	default:
		return c.read(value, depth+1)
	}
	return nil
}

package gym

import (
	"bytes"
	"encoding/hex"
	"io"
	"strings"
	"testing"

	"github.com/playout/playout/internal/serve"
	"github.com/playout/playout/sim/doom"
)

func newServer(tb testing.TB) *Server {
	tb.Helper()
	settings := doom.Defaults(doom.Basic, doom.Current)
	settings.Sense, settings.Rays, settings.FrameSkip = doom.SenseRays, 1, 6
	server, err := NewServer(tb.Context(), settings, 2)
	if err != nil {
		tb.Fatal(err)
	}
	return server
}

func unhex(text string) []byte {
	data, _ := hex.DecodeString(strings.Join(strings.Fields(text), ""))
	return data
}

// Environment 0 plays game 0 of seed 1, in which the monster is straight ahead, and fires at once.
var sampleRequests = unhex("52 00000000 0100000000000000 0000000000000000   53 80 80   53 04 00")

func TestAConversationOfProtocolOne(t *testing.T) {
	var out bytes.Buffer
	server := newServer(t)
	if err := server.Serve(t.Context(), bytes.NewReader(sampleRequests), &out); err != nil {
		t.Fatal(err)
	}
	hello, replies, _ := bytes.Cut(out.Bytes(), []byte("\n"))
	for _, part := range []string{
		`{"protocol":1,"rules":1,"envs":2,"settings":{"scenario":"basic",`, `"button_bits":[1,2,4]`,
		`"endings":["running","goal","died","missed","timeout","truncated"]`,
		`"fields":[{"name":"reward","dtype":"\u003cf8","shape":[]},`, `"name":"ray_kinds","dtype":"u1","shape":[1],"low":[0],"high":[13]}`,
	} {
		if !bytes.Contains(hello, []byte(part)) {
			t.Errorf("the greeting lacks %s: %s", part, hello)
		}
	}
	want := unhex(`00000000 3c000000
		0000000000c05740 00000000000018c0   06000000 06000000
		0000c842 00004442 0000803f   0000c842 00004842 00000000
		0000e043 0080b043   01 09   01 00`)
	if got := replies[len(replies)/2:]; !bytes.Equal(got, want) {
		t.Errorf("the second reply is\n%x, want\n%x", got, want)
	}
}

func TestBrokenRequestsAreNamed(t *testing.T) {
	for request, cause := range map[string]string{
		"hello\n": "unknown request", "S\x00": "ends within", "S\x00\xff": "unknown command 0xff",
		"G\x02\x00\x00\x00": "no environment 2", "R\x00\x00\x00\x00\x01": "ends within",
		"P\x00\x00\x00\x00\xff\xff\xff\xff": "ends within",
	} {
		if err := newServer(t).Serve(t.Context(), strings.NewReader(request), io.Discard); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", request, err, cause)
		}
	}
}

func TestABatchPastTheLimitIsRefused(t *testing.T) {
	settings := doom.Defaults(doom.Basic, doom.Current)
	if _, err := NewServer(t.Context(), settings, serve.MaxEnvs+1); err == nil {
		t.Error("too many environments were accepted")
	}
	settings.Sense = doom.SenseFrame
	if _, err := NewServer(t.Context(), settings, 12_000); err == nil || !strings.Contains(err.Error(), "smaller frames") {
		t.Errorf("got %v for more than a gigabyte", err)
	}
}

func FuzzServe(f *testing.F) {
	const headerSize = 8
	f.Add(sampleRequests)
	f.Add(unhex("47 01000000   46 00000000 04000000 03000000   50 00000000 02000000 0102"))
	f.Fuzz(func(t *testing.T, requests []byte) {
		var out bytes.Buffer
		_ = newServer(t).Serve(t.Context(), bytes.NewReader(requests[:min(len(requests), 128)]), &out)
		_, replies, _ := bytes.Cut(out.Bytes(), []byte("\n"))
		for len(replies) > 0 {
			if len(replies) < headerSize || int(order.Uint32(replies[4:])) > len(replies)-headerSize {
				t.Fatalf("a reply is cut short: %.40x", replies)
			}
			replies = replies[headerSize+order.Uint32(replies[4:]):]
		}
	})
}

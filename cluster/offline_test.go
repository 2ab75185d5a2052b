package cluster

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/playout/playout/internal/testkit/testenv"
)

func TestOnlyTheClusterLinksTemporal(t *testing.T) {
	for program, want := range map[string]bool{"playout": false, "playout-cluster": true} {
		list := exec.Command(testenv.Program(t, "go"), "list", "-deps", "./cmd/"+program)
		list.Dir = testenv.Root(t)
		packages, err := list.Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, module := range []string{"go.temporal.io/", "google.golang.org/grpc"} {
			if got := strings.Contains(string(packages), module); got != want {
				t.Errorf("%s links %s: %v", program, module, got)
			}
		}
	}
}

func TestAnUnreachableServerGetsAClearMessage(t *testing.T) {
	l := offlineLab(t)
	for _, command := range []string{"worker", "run wumpus", "maze gen", "status x", "attach x", "cancel x", "resume x"} {
		l.start("playout-cluster "+command).ends(1, "cannot reach a Temporal server at 127.0.0.1:", "--address")
	}
}

func TestWrongUsageNeedsNoServer(t *testing.T) {
	l := offlineLab(t)
	l.write("broken.toml", "[profile")
	for command, want := range map[string]string{
		"run chess":                          "wumpus",
		"run wumpus --bot nobody":            "hunter",
		"run wumpus --shard-time 0s":         "--shard-time is 0s",
		"run wumpus --id a/b;c":              "--id",
		"run wumpus --checkpoint c.json":     "Temporal keeps a job's progress",
		"compare wumpus --log games.csv":     "write the log with playout",
		"maze gen --detach --out m.jsonl":    "give --out to attach",
		"maze gen --width 0":                 "width",
		"worker --workers 0":                 "--workers is 0",
		"worker --interpreter sh":            "--bots FOLDER",
		"status":                             "name one job",
		"status x --tls-ca-path missing.pem": "missing.pem",
	} {
		l.start("playout-cluster "+command).ends(2, want)
	}
	l.with("TEMPORAL_CONFIG_FILE=broken.toml").start("playout-cluster status x").ends(2, "settings for Temporal")
}

func TestTheKeyTravelsOverTLS(t *testing.T) {
	var authorization atomic.Value
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		authorization.Store(r.Header.Get("Authorization"))
		w.Header().Set("Content-Type", "application/grpc")
		w.Header().Set("Grpc-Status", "16") // unauthenticated
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()

	l := newLab(t, server.Listener.Addr().String())
	l.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	l.with("TEMPORAL_API_KEY=made-up").start("playout-cluster status x --tls-ca-path ca.pem").ends(1, "denies access", "--api-key")
	if got := authorization.Load(); got != "Bearer made-up" {
		t.Errorf("the server got the authorization %v", got)
	}
}

package cluster

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"

	"github.com/playout/playout/internal/testkit/devserver"
)

// Like a run that a worker of another format fails, one that is terminated hands over no state.
func aTerminatedJobKeepsItsTally(l *lab, server *devserver.Server) {
	l.addSlowBot()
	client, err := server.Dial(l.Context())
	if err != nil {
		l.Fatal(err)
	}
	defer client.Close()
	l.start("playout-cluster " + slowJob + " --shard-time 200ms --id terminated --detach").ends(0)
	l.stuckWorker()
	if err := client.TerminateWorkflow(l.Context(), "terminated", "", "test"); err != nil {
		l.Fatal(err)
	}
	l.wantPrefix(l.start("playout-cluster attach terminated --json").ends(1, "was ended by Temporal"), slowJob)
	l.write("bots/gate", "")
	l.wantLocal(l.start("playout-cluster resume terminated --json").ends(0), slowJob)
}

func aRevokedKeyIsNamed(l *lab, server *devserver.Server) {
	var revoked atomic.Bool
	var plain http.Protocols
	plain.SetUnencryptedHTTP2(true)
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: server.Address})
	forward.Transport, forward.FlushInterval = &http.Transport{Protocols: &plain}, -1
	forward.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}
	gate := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !revoked.Load() {
			forward.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/grpc")
		w.Header().Set("Grpc-Status", "16") // unauthenticated
	}))
	gate.Config.Protocols = &plain
	gate.Start()
	l.Cleanup(gate.Close)

	worker := l.worker("--api-key made-up --tls=false --address " + gate.Listener.Addr().String())
	revoked.Store(true)
	worker.says("may have been revoked")
}

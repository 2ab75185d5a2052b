package cluster

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	shards "github.com/playout/playout/internal/cluster"
	"github.com/playout/playout/internal/testkit/devserver"
	"github.com/playout/playout/internal/testkit/testenv"
	"github.com/playout/playout/sim"
)

// These share a server, each with a task queue of its own.
func TestOnAServer(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	for name, test := range map[string]func(*lab){
		"games":         gamesEqualLocalOnes,
		"tune":          aSearchEqualsALocalOne,
		"mazes":         mazesEqualLocalOnes,
		"wasm":          wasmBotsEqualLocalOnes,
		"killed-worker": aKilledWorkerLosesNothing,
		"submitter":     theSubmitterMayGoAway,
		"refusals":      aWorkerSaysWhyItRefuses,
		"hand-back":     aShardGoesToAWorkerThatCanDoIt,
		"contest":       aContestExcludesAsLocally,
		"mistakes":      mistakesGetClearMessages,
		"long-history":  func(l *lab) { aLongJobContinuesAsNew(l, server) },
		"terminated":    func(l *lab) { aTerminatedJobKeepsItsTally(l, server) },
		"revoked":       func(l *lab) { aRevokedKeyIsNamed(l, server) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newLab(t, server.Address).with("TEMPORAL_TASK_QUEUE=" + name))
		})
	}
}

func gamesEqualLocalOnes(l *lab) {
	l.worker("")
	l.worker("")
	for _, command := range []string{
		"run wumpus --mode PVP --games 20k --seed 5",
		"run wumpus --precision 0.01 --games 30k",
		"run battleship --games 50",
		"run warrior --games 20",
		"run doom --games 50",
		"compare wumpus --bot cautious --bot random --games 20k",
		"tournament wumpus --bot cautious --bot random --bot idle --games 300",
		"run wumpus --sweep pits=1,2 --games 300",
	} {
		l.wantLocal(l.start("playout-cluster "+command+" --json").ends(0, "Started job"), command+" --json")
	}
}

func aSearchEqualsALocalOne(l *lab) {
	l.worker("")
	const command = "tune wumpus --mode PVE --bot hunter --against random --games 1600 --json"
	l.wantLocal(l.start("playout-cluster "+command).ends(0, "Each round is a job"), command)
}

// The worker builds the source itself, in another folder and with a cache of its own.
func wasmBotsEqualLocalOnes(l *lab) {
	testenv.Program(l, "clang")
	l = l.with("PLAYOUT_CACHE=" + l.TempDir())
	l.write("bots/README", "")
	l.start("playout bot new wumpus mine.c").ends(0)
	l.start("playout bot new wumpus bots/mine.c").ends(0)
	l.start("playout bot build wumpus mine.c bots/built.wasm").ends(0)
	l.with("PLAYOUT_CACHE=" + l.TempDir()).worker("--bots bots")
	const command = "compare wumpus --bot mine.c@caution=0.5 --bot bots/built.wasm --fuel 1100 --games 2000 --json"
	l.wantLocal(l.start("playout-cluster "+command).ends(0), command)
}

func mazesEqualLocalOnes(l *lab) {
	l.worker("")
	l.worker("")
	for i, command := range []string{
		"maze gen --count 4000",                     // several pieces
		"maze gen --count 600 --width 4 --height 4", // so many duplicates that the reader asks for more
		"maze gen --count 3 --difficulty medium --seed 3",
		"maze gen --count 2 --difficulty extreme --effort 1 --width 7 --height 7 --resist-matching",
	} {
		id := fmt.Sprint("mazes-", i)
		got := l.start("playout-cluster " + command + " --id " + id).ends(0)
		l.wantLocal(got, command)
		l.start("playout-cluster attach --out again.jsonl "+id).ends(0, "Wrote")
		if again, err := os.ReadFile(filepath.Join(l.folder, "again.jsonl")); err != nil || string(again) != got {
			l.Errorf("%s: attach writes other mazes (%v)", command, err)
		}
	}
	const tooMany = " maze gen --count 300 --width 3 --height 3"
	if l.start("playout-cluster"+tooMany).ends(1, "has run out") != l.start("playout"+tooMany).ends(1, "has run out") {
		l.Error("the mazes before the size ran out differ")
	}
}

func aKilledWorkerLosesNothing(l *lab) {
	l.addSlowBot()
	submitter := l.start("playout-cluster " + slowJob + " --shard-time 1s --id killed")
	victim := l.stuckWorker()
	l.with("SLOW=1").worker("--bots bots")
	l.until("both workers to have a shard", func() bool { return l.status("killed").ShardsRunning == 2 })
	victim.kill()
	l.wantLocal(submitter.ends(0), slowJob)
}

func TestARestartedServerLosesNothing(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	l := newLab(t, server.Address)
	l.addSlowBot()
	submitter := l.start("playout-cluster " + slowJob + " --shard-time 1s")
	worker := l.stuckWorker()
	server.Kill()
	l.write("bots/gate", "") // so that the shard ends with nobody to report to
	submitter.says("does not answer")
	worker.says("does not answer")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	l.wantLocal(submitter.ends(0), slowJob)
}

// wantPrefix checks a partial result against a local run of as many games.
func (l *lab) wantPrefix(output, command string) {
	l.Helper()
	var got, want sim.Result
	if err := json.Unmarshal([]byte(output), &got); err != nil {
		l.Fatalf("%q: %v", output, err)
	}
	local := l.start(fmt.Sprint("playout ", command, " --games ", got.Games)).ends(0)
	if err := json.Unmarshal([]byte(local), &want); err != nil || !got.Partial || got.Digest != want.Digest {
		l.Errorf("%d games with digest %v and partial %v, want %v (%v)", got.Games, got.Digest, got.Partial, want.Digest, err)
	}
}

func theSubmitterMayGoAway(l *lab) {
	l.addSlowBot()
	id := strings.TrimSpace(l.start("playout-cluster "+slowJob+" --json=false --detach").ends(0, "No worker is on the task queue submitter"))
	attach := "playout-cluster attach --json " + id
	first := l.start(attach).says("Start one with: playout-cluster worker --task-queue submitter")
	worker := l.stuckWorker()
	l.wantPrefix(first.interrupt().ends(130, "The job goes on"), slowJob)
	if s := l.status(id); s.Phase != shards.Running || s.Done == 0 || s.Total != 250 || s.ShardsRunning != 1 {
		l.Errorf("status %+v", s)
	}

	l.start("playout-cluster cancel " + id).ends(0)
	l.wantPrefix(l.start(attach).ends(1, "was cancelled", "playout-cluster resume "+id), slowJob)
	resumed := l.start("playout-cluster resume --json " + id)
	l.untilStuck() // which takes a fresh bot, so cancelling has ended the one that was stuck
	l.write("bots/gate", "")
	l.wantLocal(resumed.ends(0), slowJob)
	worker.interrupt().ends(0)

	// Neither a worker nor the bot is needed for the report.
	if err := os.RemoveAll(filepath.Join(l.folder, "bots")); err != nil {
		l.Fatal(err)
	}
	if report := l.start("playout-cluster attach --out report.html " + id).ends(0); !strings.Contains(report, "250 games") {
		l.Errorf("report:\n%s", report)
	}
	if text := l.start("playout-cluster status " + id).ends(0); text != id+" (run wumpus): completed\n250 games\n" {
		l.Errorf("status:\n%s", text)
	}
}

func aShardGoesToAWorkerThatCanDoIt(l *lab) {
	l.addSlowBot()
	l.write("theirs/slow.py", slowBot+"# edited\n")
	l.with("SLOW=1").worker("--bots bots")
	unable := l.worker("--bots theirs")
	l.wantLocal(l.start("playout-cluster "+slowJob+" --id handed --shard-time 200ms").ends(0), slowJob)
	unable.says("refuses the shard")

	l.until("the job in the list", func() bool {
		return regexp.MustCompile(`(?m)^handed +run wumpus +completed +\d+ games +hand-back `).MatchString(l.start("playout-cluster list").ends(0))
	})
	if lines := l.start("playout-cluster list --json --limit 1").ends(0); strings.Count(lines, `"task_queue"`) != 1 {
		l.Errorf("list:\n%s", lines)
	}
}

func aContestExcludesAsLocally(l *lab) {
	l.addSlowBot()
	l.write("bots/team/bot.py", "# author: A\n"+slowBot)
	l.write("bots/broken.py", "class")
	l.write("bots/typo.py", strings.ReplaceAll(slowBot, "legal_moves", "legal_move"))
	l.worker("--bots bots")
	const contest = " tournament wumpus bots --mode SP --games 100 --json"
	got, want := l.start("playout-cluster"+contest+" --id contest").ends(1, "excluded"), l.start("playout"+contest).ends(1)
	if timing.ReplaceAllString(got, "") != timing.ReplaceAllString(want, "") || strings.Count(got, `"reason"`) != 2 || !strings.Contains(got, `"author":"A"`) {
		l.Errorf("the cluster gives\n%s\nand playout\n%s", got, want)
	}
	l.start("playout-cluster attach contest --out site/").ends(1, "bots/typo.py, from SP")
	if page, err := os.ReadFile(filepath.Join(l.folder, "site", "index.html")); !strings.Contains(string(page), "bots/broken.py") {
		l.Errorf("the site does not name an excluded bot (%v)", err)
	}

	// This one passes its first games on the submitter, and then faults on the worker.
	l.write("bots/late.py", slowBot+"if os.path.exists('late.py'):\n    Slow.action = lambda self: 1 / 0\n")
	got = l.start("playout-cluster tournament wumpus bots/late.py random --mode SP --games 60 --json --id late").ends(1, "bots/late.py, from SP")
	if !strings.Contains(got, `"games":60,"deals":60,`) || !strings.Contains(got, "ZeroDivisionError") {
		l.Errorf("a bot that breaks late:\n%s", got)
	}
}

func aWorkerSaysWhyItRefuses(l *lab) {
	l.addSlowBot()
	worker := l.worker("")
	l.start("playout-cluster "+slowJob).ends(1, "refuses the shard", "start it with --bots")
	worker.says("refuses the shard").interrupt().ends(0)

	l = l.with("TEMPORAL_TASK_QUEUE=refusals-2") // or jobs would wait for the worker that has left

	l.write("theirs/slow.py", slowBot+"# edited\n")
	l.worker("--bots theirs")
	l.start("playout-cluster "+slowJob+" --id refused").ends(1, "refuses the shard", "bots/slow.py has changed: its hash was")
	if s := l.status("refused"); s.Phase != shards.Failed || !strings.Contains(s.Note, "its hash was") {
		l.Errorf("status %+v", s)
	}
	l.write("theirs/slow.py", slowBot)
	l.wantLocal(l.start("playout-cluster resume refused --json").ends(0), slowJob)

	l.write("bots/other.py", slowBot)
	l.start("playout-cluster run wumpus --bot bots/other.py").ends(1, "not a file in the worker's folder")

	// The worker could read fleets/one.yml where it lies, if it took the path as given.
	const fleet, duel = "ships: [{name: tug, location: [a1, a2]}]", "run battleship --mode duel --fleet 2 --games 20 --json --bot random --bot random+"
	l.write("fleets/one.yml", fleet)
	path := filepath.Join(l.folder, "fleets", "one.yml")
	l.start("playout-cluster "+duel+path).ends(1, "not a file in the worker's folder")
	l.write("theirs/one.yml", fleet)
	l.wantLocal(l.start("playout-cluster "+duel+path).ends(0), duel+path)

	l.write("bots/idle.sh", idleBot)
	l.write("theirs/idle.sh", idleBot)
	const shellJob = "run wumpus --games 40 --round-cap 5 --json --bot"
	l.start("playout-cluster "+shellJob, "exec:sh bots/idle.sh").ends(1, "--interpreter sh")
	l.worker("--bots theirs --interpreter sh --task-queue shell")
	got := l.start("playout-cluster --task-queue shell "+shellJob, "exec:sh bots/idle.sh").ends(0)
	if want := l.start("playout "+shellJob, "exec:sh bots/idle.sh").ends(0); timing.ReplaceAllString(got, "") != timing.ReplaceAllString(want, "") {
		l.Errorf("the cluster gives\n%s\nand playout\n%s", got, want)
	}
}

const idleBot = `read line; echo '{"protocol":1}'; while read line; do echo '{"action":{"shoot":false,"room":0}}'; done`

func mistakesGetClearMessages(l *lab) {
	for _, command := range []string{"status", "attach", "cancel", "resume"} {
		l.start("playout-cluster "+command+" nothing").ends(1, "there is no job nothing")
	}
	l.start("playout-cluster run wumpus --namespace nowhere").ends(1, "has no namespace nowhere")
	l.start("playout-cluster worker --bots missing").ends(2, "--bots")
	l.start("playout-cluster run wumpus --id twice --detach").ends(0)
	l.start("playout-cluster run wumpus --id twice").ends(1, "there is already a job twice")
	l.start("playout-cluster resume twice").ends(1, "nothing to resume")
	l.start("playout-cluster attach twice --out report.txt.gz").ends(2, "--out")
	l.start("playout-cluster cancel twice").ends(0, "as soon as a worker takes it up")
	l.worker("")
	l.start("playout-cluster attach twice").ends(1, "was cancelled")
	l.start("playout-cluster cancel twice").ends(0, "has already ended")
}

// The second worker must replay what the first did, and then carry the job into another run.
func aLongJobContinuesAsNew(l *lab, server *devserver.Server) {
	l.addSlowBot()
	client, err := server.Dial(l.Context())
	if err != nil {
		l.Fatal(err)
	}
	defer client.Close()
	progress := func() (events int64, continued bool) {
		answer, err := client.DescribeWorkflow(l.Context(), "long", "")
		if err != nil {
			l.Fatal(err)
		}
		info := answer.RawResponse.GetWorkflowExecutionInfo()
		return info.GetHistoryLength(), info.GetFirstRunId() != info.GetExecution().GetRunId()
	}
	l.start("playout-cluster " + slowJob + " --games 1e12 --precision 1e-9 --shard-time 10ms --id long --detach").ends(0)
	first := l.with("SLOW=1").worker("--bots bots")
	l.until("a long history", func() bool { events, continued := progress(); return events > 800 || continued })
	first.interrupt().ends(0)
	second := l.with("SLOW=1").worker("--bots bots")
	l.until("a second run", func() bool { _, continued := progress(); return continued })
	l.start("playout-cluster cancel long").ends(0)
	l.wantPrefix(l.start("playout-cluster attach long --json").ends(1), slowJob)
	if notes := second.stderr.String(); strings.Count(notes, "\n") != 1 {
		l.Errorf("the second worker complains:\n%s", notes)
	}
}

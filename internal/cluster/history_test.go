package cluster

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	commonpb "go.temporal.io/api/common/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/playout/playout/sim/maze"
)

// The samples are runs on a real server with two workers, from "temporal workflow show -w ID -o json | gzip". A change
// that breaks their replay would break running jobs too: it needs a new Format, with samples of its own.
func sampleHistory(t *testing.T, name string) *historypb.History {
	t.Helper()
	text := must(gzip.NewReader(bytes.NewReader(must(os.ReadFile("testdata/history-1-" + name + ".json.gz")))))
	return must(client.HistoryFromJSON(text, client.HistoryJSONOptions{}))
}

// stored decodes a payload, and fails on a key that today's types would drop.
func stored[T any](t *testing.T, list *commonpb.Payloads) (value T) {
	t.Helper()
	var text json.RawMessage
	if err := payloads.FromPayloads(list, &text); err != nil {
		t.Fatal(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(err)
	}
	switch v := any(value).(type) {
	case *State:
		must(v, v.unknownKey)
	case shard:
		must(v, v.unknownKey)
	}
	return value
}

// replay returns the shards that the workflow schedules and the state that it ends with. The SDK compares neither with
// the history.
func replay(t *testing.T, history *historypb.History) (shards []shard, end *State) {
	t.Helper()
	note := func(_ workflow.Context, s shard, schedule func() workflow.Future) workflow.Future {
		shards = append(shards, s)
		return schedule()
	}
	replayer := must(worker.NewWorkflowReplayerWithOptions(worker.WorkflowReplayerOptions{
		DataConverter: payloads, DisableDeadlockDetection: true, Interceptors: onShard(note),
	}))
	replayer.RegisterWorkflowWithOptions(func(ctx workflow.Context, state *State) (*State, error) {
		end = state
		return (&shardWorker{}).runWorkflow(ctx, state)
	}, workflow.RegisterOptions{Name: workflowName})
	if err := replayer.ReplayWorkflowHistory(silentLogger, history); err != nil {
		t.Fatal(err)
	}
	return shards, end
}

func TestHistoriesOfFormat1StillReplay(t *testing.T) {
	for _, name := range []string{"compare", "cancelled", "continued", "mazes"} {
		t.Run(name, func(t *testing.T) {
			history := sampleHistory(t, name)
			var wantShards []shard
			var wantEnd *State
			for _, event := range history.GetEvents() {
				switch e := event.GetAttributes().(type) {
				case *historypb.HistoryEvent_ActivityTaskScheduledEventAttributes:
					wantShards = append(wantShards, stored[shard](t, e.ActivityTaskScheduledEventAttributes.GetInput()))
				case *historypb.HistoryEvent_ActivityTaskCompletedEventAttributes:
					stored[shardResult](t, e.ActivityTaskCompletedEventAttributes.GetResult())
				case *historypb.HistoryEvent_WorkflowExecutionCompletedEventAttributes:
					wantEnd = stored[*State](t, e.WorkflowExecutionCompletedEventAttributes.GetResult())
				case *historypb.HistoryEvent_WorkflowExecutionCanceledEventAttributes:
					wantEnd = stored[*State](t, e.WorkflowExecutionCanceledEventAttributes.GetDetails())
				case *historypb.HistoryEvent_WorkflowExecutionContinuedAsNewEventAttributes:
					wantEnd = stored[*State](t, e.WorkflowExecutionContinuedAsNewEventAttributes.GetInput())
				}
			}
			shards, end := replay(t, history)
			if len(shards) < 2 || !bytes.Equal(must(json.Marshal(shards)), must(json.Marshal(wantShards))) {
				t.Errorf("the replay schedules %d shards that are not the history's %d", len(shards), len(wantShards))
			}
			if got, want := portable(end), portable(wantEnd); got != want {
				t.Errorf("the replay ends with\n%s\nand the history with\n%s", got, want)
			}
		})
	}
}

type eventList []*historypb.HistoryEvent

func (l *eventList) HasNext() bool { return len(*l) > 0 }

func (l *eventList) Next() (event *historypb.HistoryEvent, _ error) {
	event, *l = (*l)[0], (*l)[1:]
	return event, nil
}

func TestTheHistoryAloneGivesTheTally(t *testing.T) {
	progress := func(s *State) string {
		for _, j := range s.Jobs {
			j.Elapsed, j.Cores = 0, 0
		}
		if s.Gen != nil { // the workflow may take a piece more than it needs
			return fmt.Sprint(min(s.Gen.Found, s.Gen.limits().Count), " mazes")
		}
		return portable(&State{Jobs: s.Jobs})
	}
	for _, name := range []string{"compare", "cancelled", "continued", "mazes"} {
		history := sampleHistory(t, name)
		events := eventList(history.GetEvents())
		_, want := replay(t, history)
		if got, want := progress(must(recoverState(&events))), progress(want); got != want {
			t.Errorf("%s: recovered\n%s\nand the workflow has\n%s", name, got, want)
		}
	}
}

// portable leaves out the estimates of a trace, whose last digits may depend on the processor.
func portable(s *State) string {
	for _, j := range s.Jobs {
		for i := range j.Trace {
			j.Trace[i].Estimates = nil
		}
	}
	return string(must(json.Marshal(s)))
}

func TestMazesOfFormat1AreStillRead(t *testing.T) {
	events := sampleHistory(t, "mazes").GetEvents()
	asked := stored[*State](t, events[0].GetWorkflowExecutionStartedEventAttributes().GetInput()).Gen
	var records bytes.Buffer
	r := &puzzleReader{writer: must(mazeGenerator.NewWriter(asked.Job, &records)), progress: func(uint64) {}}
	for _, event := range events {
		if completed := event.GetActivityTaskCompletedEventAttributes(); completed != nil {
			if err := r.add(stored[shardResult](t, completed.GetResult()).Pieces); err != nil {
				t.Fatal(err)
			}
		}
	}
	if !r.writer.Done() {
		t.Errorf("%d mazes of %d", r.writer.Written(), asked.limits().Count)
	}
	for line := range bytes.Lines(records.Bytes()) {
		var record struct {
			Metadata struct {
				Maze, Solution maze.Grid
				Needs, Status  string
			}
		}
		err := json.Unmarshal(line, &record)
		if m := record.Metadata; err != nil || m.Needs != "search" || m.Status != "unique" || !maze.Check(m.Maze, m.Solution).Correct() {
			t.Fatalf("%+v is not a hard maze with its solution (%v)", m, err)
		}
	}
}

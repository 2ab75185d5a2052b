package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
)

const (
	// taskTimeout leaves a worker the time to replay a long history.
	taskTimeout = 20 * time.Second
	// maxRequestBytes leaves most of a payload to the tallies.
	maxRequestBytes = 256 << 10
)

// ErrStopped marks the error of a job that was cancelled or has failed. Resume carries it on.
var ErrStopped = errors.New("the job stopped")

type stopError struct{ error }

func (stopError) Is(target error) bool { return target == ErrStopped }

// NewID returns a fresh name for a job.
func NewID(s *State) string {
	return strings.ToLower(strings.Join(idWord.FindAllString(s.Title(), 6), "-") + "-" + rand.Text()[:8])
}

// idWord leaves out of an ID whatever the command of a game holds besides words.
var idWord = regexp.MustCompile(`[\pL\pN_]{1,30}`)

// Submit starts a job under a name that no other has.
func (c *Client) Submit(ctx context.Context, id string, s *State) error {
	payload, err := payloads.ToPayload(s)
	if err != nil {
		return err
	}
	if size := len(payload.Data); size > maxRequestBytes {
		return fmt.Errorf("the job's settings and bot names take %d kB compressed, and a cluster takes %d kB", size>>10, maxRequestBytes>>10)
	}
	err = c.start(ctx, id, c.queue, s, enumspb.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE)
	if alreadyStarted(err) {
		return fmt.Errorf("there is already a job %s: attach to it, or choose another --id", id)
	}
	return c.explain(err)
}

func (c *Client) start(ctx context.Context, id, queue string, s *State, reuse enumspb.WorkflowIdReusePolicy) error {
	progress, err := s.progress()
	if err != nil {
		return err
	}
	_, err = c.temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: id, TaskQueue: queue, WorkflowTaskTimeout: taskTimeout, Memo: map[string]any{progressMemo: progress},
		WorkflowIDReusePolicy: reuse, WorkflowExecutionErrorWhenAlreadyStarted: true,
	}, workflowName, s)
	return err
}

func alreadyStarted(err error) bool {
	_, is := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err)
	return is
}

// Cancel asks a running job to stop. That takes a worker.
func (c *Client) Cancel(ctx context.Context, id string) error {
	return c.explain(c.temporal.CancelWorkflow(ctx, id, ""))
}

// Resume carries on a job that was cancelled or has failed, from what it had tallied.
func (c *Client) Resume(ctx context.Context, id string) error {
	status, err := c.Status(ctx, id)
	if err != nil {
		return err
	}
	if status.Phase == Running || status.Phase == Completed {
		return fmt.Errorf("job %s is %s, so there is nothing to resume: attach to it", id, status.Phase)
	}
	s, err := c.outcome(ctx, id, status.run)
	if s == nil {
		return c.explain(err)
	}
	return c.explain(c.carryOn(ctx, status, s))
}

// carryOn starts a run after one that has closed, unless somebody else just has.
func (c *Client) carryOn(ctx context.Context, closed *Status, s *State) error {
	s.Previous = closed.run
	if err := c.start(ctx, closed.ID, closed.Queue, s, enumspb.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE); !alreadyStarted(err) {
		return err
	}
	return nil
}

// Wait returns the state in which a job ends, and outlasts restarts of the server. That state also comes with ErrStopped.
func (c *Client) Wait(ctx context.Context, id string) (s *State, err error) {
	err = persist(ctx, func() error {
		s, err = c.outcome(ctx, id, "")
		return err
	})
	return s, c.explain(err)
}

// persist tries again for as long as the server cannot be reached.
func persist(ctx context.Context, try func() error) error {
	for {
		// A server that shuts down cancels the calls that it holds.
		if err := try(); err == nil || !unreachable(err) && !dropped(err) && ctx.Err() == nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

func dropped(err error) bool {
	_, is := errors.AsType[*serviceerror.Canceled](err)
	return is
}

// outcome waits for a run, or the latest, and for the runs that continue it.
func (c *Client) outcome(ctx context.Context, id, run string) (*State, error) {
	s := &State{}
	err := c.temporal.GetWorkflow(ctx, id, run).Get(ctx, s)
	if err == nil {
		return checked(s, nil)
	}
	ended, ok := errors.AsType[*temporal.WorkflowExecutionError](err)
	if !ok {
		return nil, err
	}
	var details interface{ Details(...any) error }
	if cancelled, ok := errors.AsType[*temporal.CanceledError](err); ok {
		details, err = cancelled, fmt.Errorf("job %s was cancelled", id)
	} else if failed, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		details, err = failed, fmt.Errorf("job %s failed: %s", id, failed.Message())
	} else {
		err = fmt.Errorf("job %s was ended by Temporal: %w", id, ended.Unwrap())
	}
	if details != nil && details.Details(s) == nil {
		return checked(s, stopError{err})
	}
	s, readErr := recoverState(c.temporal.GetWorkflowHistory(ctx, id, run, false, enumspb.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT))
	return s, cmp.Or[error](readErr, stopError{err})
}

func checked(s *State, err error) (*State, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	return s, err
}

// input returns the state in which a run, or the latest, began.
func (c *Client) input(ctx context.Context, id, run string) (*State, error) {
	s, _, err := startState(c.temporal.GetWorkflowHistory(ctx, id, run, false, enumspb.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT))
	return s, err
}

// Request returns an earlier state of a job, which shows what was asked for. It needs no worker.
func (c *Client) Request(ctx context.Context, id string) (*State, error) {
	if _, err := c.Status(ctx, id); err != nil {
		return nil, err
	}
	s, err := c.input(ctx, id, "")
	return s, c.explain(err)
}

// Peek returns the state of a running job. That takes a worker, for which it waits only briefly.
func (c *Client) Peek(ctx context.Context, id string) (*State, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	answer, err := c.temporal.QueryWorkflow(ctx, id, "", stateQuery)
	if err != nil {
		return nil, err
	}
	s := &State{}
	if err := answer.Get(s); err != nil {
		return nil, err
	}
	return checked(s, nil)
}

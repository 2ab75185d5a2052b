package cluster

import (
	"context"
	"slices"
	"time"

	"go.temporal.io/api/workflowservice/v1"
)

// A Listed is a job as the server's index has it, which may be a moment behind. Its JSON is what the list command prints.
type Listed struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	Phase  Phase  `json:"status"`
	Queue  string `json:"task_queue"`
	Progress
	Started time.Time `json:"started"` // its latest run
}

// List returns up to limit jobs of the namespace: those that run, and then those that ended last. It needs no worker.
func (c *Client) List(ctx context.Context, limit int) (jobs []Listed, err error) {
	request := &workflowservice.ListWorkflowExecutionsRequest{
		Namespace: c.namespace, Query: "WorkflowType = '" + workflowName + "' AND ExecutionStatus != 'ContinuedAsNew'",
	}
	for more := true; more && len(jobs) < limit; more = len(request.NextPageToken) > 0 {
		call, cancel := context.WithTimeout(ctx, 2*callTime)
		page, err := c.temporal.ListWorkflow(call, request)
		if cancel(); err != nil {
			return nil, c.explain(err)
		}
		for _, info := range page.GetExecutions() {
			j := Listed{
				Format: statusFormat, ID: info.GetExecution().GetWorkflowId(), Phase: phaseOf(info.GetStatus()),
				Queue: info.GetTaskQueue(), Started: info.GetStartTime().AsTime(),
			}
			if err := payloads.FromPayload(info.GetMemo().GetFields()[progressMemo], &j.Progress); err != nil {
				return nil, err
			}
			// A job that was resumed has several runs, of which the latest comes first.
			if !slices.ContainsFunc(jobs, func(other Listed) bool { return other.ID == j.ID }) {
				jobs = append(jobs, j)
			}
		}
		request.NextPageToken = page.GetNextPageToken()
	}
	return jobs[:min(len(jobs), limit)], nil
}

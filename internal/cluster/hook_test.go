package cluster

import (
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/workflow"
)

// A shardHook is called in place of the start of each activity, which it may pass on by calling schedule.
type shardHook func(ctx workflow.Context, s shard, schedule func() workflow.Future) workflow.Future

func onShard(hook shardHook) []interceptor.WorkerInterceptor {
	return []interceptor.WorkerInterceptor{&hookedWorker{hook: hook}}
}

type hookedWorker struct {
	interceptor.WorkerInterceptorBase
	hook shardHook
}

type hookedInbound struct {
	interceptor.WorkflowInboundInterceptorBase
	hook shardHook
}

type hookedOutbound struct {
	interceptor.WorkflowOutboundInterceptorBase
	hook shardHook
}

func (w *hookedWorker) InterceptWorkflow(_ workflow.Context, next interceptor.WorkflowInboundInterceptor) interceptor.WorkflowInboundInterceptor {
	return &hookedInbound{interceptor.WorkflowInboundInterceptorBase{Next: next}, w.hook}
}

func (i *hookedInbound) Init(next interceptor.WorkflowOutboundInterceptor) error {
	return i.Next.Init(&hookedOutbound{interceptor.WorkflowOutboundInterceptorBase{Next: next}, i.hook})
}

func (o *hookedOutbound) ExecuteActivity(ctx workflow.Context, name string, args ...any) workflow.Future {
	return o.hook(ctx, args[0].(shard), func() workflow.Future { return o.Next.ExecuteActivity(ctx, name, args...) })
}

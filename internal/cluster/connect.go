package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"google.golang.org/grpc/codes"

	"github.com/playout/playout/internal/program"
)

// The defaults of a Connection.
const (
	DefaultAddress = "127.0.0.1:7233"
)

// callTime is how long to wait for an answer that the server can give at once.
const callTime = 5 * time.Second

// A Connection holds settings under the names of Temporal's environment variables. They go before the environment,
// which goes before Temporal's configuration file.
type Connection map[string]string

// LookupEnv is for envconfig.
func (c Connection) LookupEnv(name string) (string, bool) {
	if value, ok := c[name]; ok {
		return value, true
	}
	return os.LookupEnv(name)
}

// Environ is for envconfig, which lists the variables only to find gRPC headers.
func (c Connection) Environ() []string { return os.Environ() }

// A Target is a server and a task queue on it.
type Target struct {
	options client.Options
	queue   string
}

// Target works out where to connect. It reads files, and dials nothing.
func (c Connection) Target() (Target, error) {
	options, err := envconfig.LoadClientOptions(envconfig.LoadClientOptionsRequest{EnvLookup: c})
	if err != nil {
		return Target{}, fmt.Errorf("cannot read the settings for Temporal: %w", err)
	}
	options.HostPort = cmp.Or(options.HostPort, DefaultAddress)
	options.Namespace = cmp.Or(options.Namespace, client.DefaultNamespace)
	queue, _ := c.LookupEnv("TEMPORAL_TASK_QUEUE")
	return Target{options, cmp.Or(queue, program.Name)}, nil
}

// A Client is a connection to a server.
type Client struct {
	temporal                            client.Client
	address, namespace, queue, identity string
}

// Dial connects, and checks that the namespace is there.
func (t Target) Dial(ctx context.Context, notes *Notes) (*Client, error) {
	host, _ := os.Hostname()
	c := &Client{address: t.options.HostPort, namespace: t.options.Namespace, queue: t.queue}
	c.identity = fmt.Sprintf("%d@%s", os.Getpid(), host)

	options := t.options
	options.Identity, options.Logger, options.DataConverter = c.identity, sdkLogger{notes}, payloads
	options.FailureConverter = temporal.NewDefaultFailureConverter(temporal.DefaultFailureConverterOptions{DataConverter: payloads})
	var err error
	if c.temporal, err = client.DialContext(ctx, options); err != nil {
		return nil, cmp.Or(ctx.Err(), c.explain(err))
	}
	// Credentials that are good for jobs may not be good for describing the namespace.
	if _, missing := errors.AsType[*serviceerror.NamespaceNotFound](c.checkNamespace(ctx)); missing {
		c.Close()
		return nil, fmt.Errorf("the Temporal server at %s has no namespace %s: create it, or set --namespace", c.address, c.namespace)
	}
	return c, nil
}

// Close ends the connection.
func (c *Client) Close() { c.temporal.Close() }

func (c *Client) checkNamespace(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	_, err := c.temporal.WorkflowService().DescribeNamespace(ctx, &workflowservice.DescribeNamespaceRequest{Namespace: c.namespace})
	return err
}

func codeOf(err error) codes.Code {
	if failure, ok := errors.AsType[serviceerror.ServiceError](err); ok {
		return failure.Status().Code()
	}
	return serviceerror.ToStatus(err).Code()
}

// unreachable tells whether an error may pass once the server is back.
func unreachable(err error) bool {
	code := codeOf(err)
	return code == codes.Unavailable || code == codes.DeadlineExceeded || code == codes.ResourceExhausted ||
		errors.Is(err, context.DeadlineExceeded)
}

// explain adds the likely fix to an error of the server's.
func (c *Client) explain(err error) error {
	switch code := codeOf(err); {
	case unreachable(err):
		return fmt.Errorf("cannot reach a Temporal server at %s: start one, or check --address and --tls\n(%w)", c.address, err)
	case code == codes.Unauthenticated || code == codes.PermissionDenied:
		return fmt.Errorf("the Temporal server at %s denies access to the namespace %s: check --api-key or the certificate\n(%w)",
			c.address, c.namespace, err)
	}
	return err
}

func (c *Client) connectionNote(lost bool) string {
	if lost {
		return fmt.Sprintf("The Temporal server at %s does not answer. Still trying.", c.address)
	}
	return fmt.Sprintf("The Temporal server at %s is back.", c.address)
}

// payloads are JSON. Large ones are compressed, and the others stay readable in Temporal's own tools.
var payloads = converter.NewCodecDataConverter(converter.GetDefaultDataConverter(),
	largeOnly{converter.NewZlibCodec(converter.ZlibCodecOptions{})})

type largeOnly struct{ converter.PayloadCodec }

func (c largeOnly) Encode(list []*commonpb.Payload) ([]*commonpb.Payload, error) {
	for _, payload := range list {
		if len(payload.Data) > 32<<10 {
			return c.PayloadCodec.Encode(list)
		}
	}
	return list, nil
}

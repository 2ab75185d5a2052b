package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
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
	"github.com/playout/playout/internal/textio"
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
	options  client.Options
	queue    string
	warnings []string
}

// Target works out where to connect. It reads files, and dials nothing.
func (c Connection) Target() (Target, error) {
	t, err := c.target()
	if err != nil {
		return t, fmt.Errorf("cannot read the settings for Temporal: %w", err)
	}
	t.options.HostPort = cmp.Or(t.options.HostPort, DefaultAddress)
	t.options.Namespace = cmp.Or(t.options.Namespace, client.DefaultNamespace)
	t.queue = cmp.Or(c.get("TEMPORAL_TASK_QUEUE"), program.Name)
	return t, nil
}

func (c Connection) get(name string) string {
	value, _ := c.LookupEnv(name)
	return value
}

// tlsVariables are the settings that make no sense without TLS.
var tlsVariables = []string{
	"TEMPORAL_API_KEY", "TEMPORAL_TLS_SERVER_NAME", "TEMPORAL_TLS_SERVER_CA_CERT_PATH", "TEMPORAL_TLS_SERVER_CA_CERT_DATA",
	"TEMPORAL_TLS_CLIENT_CERT_PATH", "TEMPORAL_TLS_CLIENT_CERT_DATA", "TEMPORAL_TLS_CLIENT_KEY_PATH", "TEMPORAL_TLS_CLIENT_KEY_DATA",
}

// target looks for what envconfig would pass over in silence.
func (c Connection) target() (t Target, err error) {
	if file := c.get("TEMPORAL_CONFIG_FILE"); file != "" {
		if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
			return t, fmt.Errorf("TEMPORAL_CONFIG_FILE names %s, which does not exist: correct it, or unset it", file)
		}
	}
	tls := c.get("TEMPORAL_TLS")
	if !slices.Contains([]string{"", "true", "false", "1", "0"}, strings.ToLower(tls)) {
		return t, fmt.Errorf("TEMPORAL_TLS is %s: set it to true or false", textio.Quote(tls))
	}
	profile, err := envconfig.LoadClientConfigProfile(envconfig.LoadClientConfigProfileOptions{EnvLookup: c})
	if err != nil {
		return t, err
	}
	// Other tools share the file, and may know more keys.
	if _, err := envconfig.LoadClientConfig(envconfig.LoadClientConfigOptions{EnvLookup: c, ConfigFileStrict: true}); err != nil {
		t.warnings = append(t.warnings, fmt.Sprintf("part of Temporal's configuration file is ignored (%v)", err))
	}
	if profile.Codec != nil && profile.Codec.Endpoint != "" {
		t.warnings = append(t.warnings, "the codec in the settings for Temporal is not used, so jobs are stored as they are")
	}
	if tls == "" && profile.TLS != nil && slices.ContainsFunc(tlsVariables, func(name string) bool { return c.get(name) != "" }) {
		profile.TLS.Disabled = false // which only the file can have set
	}
	t.options, err = profile.ToClientOptions(envconfig.ToClientOptionsRequest{})
	return t, err
}

// A Client is a connection to a server.
type Client struct {
	temporal                            client.Client
	address, namespace, queue, identity string
	// mayDescribe is whether the namespace could be described at the start. Credentials that are good for jobs may
	// not be good for that.
	mayDescribe bool
}

// Dial connects, and checks that the namespace is there.
func (t Target) Dial(ctx context.Context, notes *Notes) (*Client, error) {
	host, _ := os.Hostname()
	c := &Client{address: t.options.HostPort, namespace: t.options.Namespace, queue: t.queue}
	c.identity = fmt.Sprintf("%d@%s", os.Getpid(), host)

	for _, warning := range t.warnings {
		notes.Printf("warning: %s", warning)
	}
	options := t.options
	options.Identity, options.Logger, options.DataConverter = c.identity, sdkLogger{c, notes}, payloads
	options.FailureConverter = temporal.NewDefaultFailureConverter(temporal.DefaultFailureConverterOptions{DataConverter: payloads})
	var err error
	if c.temporal, err = client.DialContext(ctx, options); err != nil {
		return nil, cmp.Or(ctx.Err(), c.explain(err))
	}
	err = c.checkNamespace(ctx)
	c.mayDescribe = err == nil
	if _, missing := errors.AsType[*serviceerror.NamespaceNotFound](err); missing {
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

func denied(err error) bool {
	code := codeOf(err)
	return code == codes.Unauthenticated || code == codes.PermissionDenied
}

// explain adds the likely fix to an error of the server's.
func (c *Client) explain(err error) error {
	switch {
	case unreachable(err):
		return fmt.Errorf("cannot reach a Temporal server at %s: start one, or check --address and --tls\n(%w)", c.address, err)
	case denied(err):
		return fmt.Errorf("the Temporal server at %s denies access to the namespace %s: check --api-key or the certificate\n(%w)",
			c.address, c.namespace, err)
	}
	return err
}

// connectionNote says what is wrong with the connection, given the error of a call, or that nothing is any more.
func (c *Client) connectionNote(err error) string {
	switch {
	case err == nil:
		return fmt.Sprintf("The Temporal server at %s is back.", c.address)
	case denied(err):
		return fmt.Sprintf("The Temporal server at %s denies access to the namespace %s: the API key or the certificate "+
			"may have been revoked or have expired. Still trying; to use another, start this command again.", c.address, c.namespace)
	}
	return fmt.Sprintf("The Temporal server at %s does not answer. Still trying.", c.address)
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

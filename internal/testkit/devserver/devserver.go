// Package devserver runs Temporal's development server on a loopback port of its own, for tests and measurements.
package devserver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
)

// FreeAddress returns a loopback address on which nothing listens.
func FreeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// Environ returns this process's environment with an address in place of all settings for Temporal. Its configuration
// file is empty.
func Environ(address string) []string {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "TEMPORAL_") })
	return append(env, "TEMPORAL_ADDRESS="+address, "TEMPORAL_CONFIG_FILE="+os.DevNull)
}

// A Server keeps its database in a folder, so it can be killed and started again.
type Server struct {
	Program, Folder string
	Address         string // chosen by the first Start

	cmd    *exec.Cmd
	exited chan struct{}
}

// Start returns once the server takes jobs.
func (s *Server) Start() (err error) {
	if s.Address == "" {
		if s.Address, err = FreeAddress(); err != nil {
			return err
		}
	}
	host, port, _ := net.SplitHostPort(s.Address)
	cmd := exec.Command(s.Program, "server", "start-dev", "--headless", "--ip", host, "--port", port,
		"--db-filename", filepath.Join(s.Folder, "temporal.db"), "--dynamic-config-value", "frontend.enableServerVersionCheck=false")
	var output bytes.Buffer
	cmd.Env, cmd.Stdout, cmd.Stderr = append(Environ(s.Address), "TEMPORAL_VERSION_CHECK_DISABLED=1"), &output, &output
	if err := cmd.Start(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	s.cmd, s.exited = cmd, make(chan struct{})
	go func() {
		_ = cmd.Wait()
		cancel()
		close(s.exited)
	}()
	for err = s.ready(ctx); err != nil && ctx.Err() == nil; err = s.ready(ctx) {
		time.Sleep(100 * time.Millisecond)
	}
	if err != nil {
		s.Kill()
		return errors.Join(err, fmt.Errorf("the server did not start: %s", &output))
	}
	return nil
}

func (s *Server) ready(ctx context.Context) error {
	c, err := s.Dial(ctx)
	if err != nil {
		return err
	}
	defer c.Close()
	_, err = c.CountWorkflow(ctx, &workflowservice.CountWorkflowExecutionsRequest{})
	return err
}

// Dial returns a plain client, with which to look at what the server holds.
func (s *Server) Dial(ctx context.Context) (client.Client, error) {
	return client.DialContext(ctx, client.Options{HostPort: s.Address, Logger: silent{}})
}

// Pid returns the number of the server's process.
func (s *Server) Pid() int { return s.cmd.Process.Pid }

// Kill ends the server without warning.
func (s *Server) Kill() {
	_ = s.cmd.Process.Kill()
	<-s.exited
}

type silent struct{}

func (silent) Debug(string, ...any) {}
func (silent) Info(string, ...any)  {}
func (silent) Warn(string, ...any)  {}
func (silent) Error(string, ...any) {}

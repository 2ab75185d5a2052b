package extern

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

const roleVariable = "PLAYOUT_TEST_ROLE"

// inRole returns the test binary as a member of a family: a host, the bot that it starts, or the bot's child.
func inRole(role string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env, cmd.Stdout = append(os.Environ(), roleVariable+"="+role), os.Stdout
	return cmd
}

func init() {
	var err error
	switch os.Getenv(roleVariable) {
	case "":
		return
	case "host":
		_, err = startGroup(inRole("bot"))
	case "bot":
		err = inRole("child").Start()
	case "child":
		fmt.Println("child")
	}
	if err == nil {
		time.Sleep(time.Minute)
	}
	os.Exit(1)
}

// wantAllGone starts a family that shares one pipe, ends it once the child runs, and waits for the pipe to close.
func wantAllGone(t *testing.T, cmd *exec.Cmd, start func() (end func(), err error)) {
	t.Helper()
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd.Stdout = write
	end, err := start()
	if closeAll(write); err != nil {
		t.Fatal(err)
	}
	line, err := bufio.NewReader(read).ReadString('\n')
	if end(); line != "child\n" {
		t.Fatalf("the child did not start: read %q, %v", line, err)
	}
	gone := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, read)
		closeAll(read)
		close(gone)
	}()
	select {
	case <-gone:
		_ = cmd.Wait()
	case <-time.After(20 * time.Second):
		t.Error("a descendant is still running")
	}
}

func TestJobEndsTheChildrenOfABot(t *testing.T) {
	command := shellCommand(`"` + os.Args[0] + `"`)
	command.Env = inRole("bot").Env
	for _, bot := range []*exec.Cmd{inRole("bot"), command} {
		wantAllGone(t, bot, func() (func(), error) {
			group, err := startGroup(bot)
			if err != nil {
				return nil, err
			}
			t.Cleanup(group.release)
			return group.kill, nil
		})
	}
}

func TestJobEndsWhenItsHostIsKilled(t *testing.T) {
	host := inRole("host")
	wantAllGone(t, host, func() (func(), error) { return func() { _ = host.Process.Kill() }, host.Start() })
}

// A bot that ran before it joined would have started its child outside the job in this time.
func TestJobHoldsABotThatJoinsLate(t *testing.T) {
	bot := inRole("bot")
	wantAllGone(t, bot, func() (func(), error) {
		group, err := newGroup()
		if err != nil {
			return nil, err
		}
		t.Cleanup(group.release)
		if err := startSuspended(bot); err != nil {
			return nil, err
		}
		time.Sleep(2 * time.Second)
		return group.kill, group.join(bot.Process)
	})
}

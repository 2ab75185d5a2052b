package outside_test

import (
	"testing"

	"github.com/playout/playout/internal/testkit/scripttest"
)

func TestMain(m *testing.M) { scripttest.Main(m) }

func TestScripts(t *testing.T) { scripttest.Run(t) }

//go:build unix

package relay_test

import (
	"os"
	"syscall"
	"testing"
	"time"
)

func TestAHostProcessThatFreezesAndComesBackLeavesOneHost(t *testing.T) {
	t.Setenv(peerVariable+"_BEGAN", time.Now().Format(time.RFC3339))
	signal := func(s os.Signal) func(*process) error {
		return func(p *process) error { return p.Process.Signal(s) }
	}
	changeHosts(t, 1, signal(syscall.SIGSTOP), signal(syscall.SIGCONT))
}

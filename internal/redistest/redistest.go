// Package redistest runs a real redis-server on loopback, for one test.
package redistest

import (
	"bufio"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// Server is a Redis that saves nothing.
type Server struct {
	URL string

	t       testing.TB
	port    string
	process *exec.Cmd
}

// Start runs one until the test ends. Without redis-server the test is skipped, or with CI=true fails.
func Start(t testing.TB) *Server {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("it needs redis-server. On Debian: sudo apt-get install redis-server")
	}
	s := &Server{t: t}
	t.Cleanup(s.Kill)
	for range 5 { // another program may take the port first
		free, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		s.port, s.URL = strconv.Itoa(free.Addr().(*net.TCPAddr).Port), "redis://"+free.Addr().String()
		if _ = free.Close(); s.run() {
			return s
		}
	}
	t.Fatal("redis-server did not start")
	return nil
}

func (s *Server) run() (ready bool) {
	command := exec.Command("redis-server", "--bind", "127.0.0.1", "--port", s.port, "--save", "", "--dir", s.t.TempDir())
	out, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		s.t.Fatal(err)
	}
	s.process = command
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.Contains(lines.Text(), "Ready to accept connections") {
			go func() { _, _ = io.Copy(io.Discard, out) }()
			return true
		}
	}
	s.Kill()
	return false
}

// Kill ends it at once.
func (s *Server) Kill() {
	if s.process != nil {
		_, _ = s.process.Process.Kill(), s.process.Wait()
		s.process = nil
	}
}

// Restart brings it back at the same address, empty.
func (s *Server) Restart() {
	s.t.Helper()
	if s.Kill(); !s.run() {
		s.t.Fatal("redis-server did not start again")
	}
}

package relay_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/relay"
	"github.com/sametick/sametick/server"
)

// peerVariable, set to a server's address, makes the tests' program a player.
const peerVariable = "SAMETICK_TEST_PEER"

// report is what such a player prints with each frame.
type report struct {
	ID, Epoch int
	Code      string
	Hosting   bool
	// Drawn is each member's root, which is the time at which it was published and its owner's process id.
	Drawn map[int]relay.Vec
}

// clock is the seconds since a time that all the processes share.
func clock() float64 {
	began, _ := time.Parse(time.RFC3339, os.Getenv(peerVariable+"_BEGAN"))
	return time.Since(began).Seconds()
}

func mark(pid int) float64 { return float64(pid % 100_000) }

// playAsProcess makes a lobby or joins one, and leaves when its standard input ends.
func playAsProcess(url, code string) (status int) {
	peer, err := relay.New(relay.Options{Game: park, UDPAddr: "127.0.0.1:0"})
	if err == nil && code == "" {
		err = peer.Create(context.Background(), relay.Server{URLs: []string{url}}, relay.LobbyOptions{})
	} else if err == nil {
		err = peer.Join(context.Background(), relay.Server{URLs: []string{url}}, code)
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		peer.Leave()
		os.Exit(0)
	}()
	for state := park.Layout.NewState(); err == nil; time.Sleep(25 * time.Millisecond) {
		state.Root.Position = relay.Vec{clock(), mark(os.Getpid())}
		line := report{peer.ID(), peer.Telemetry().Epoch, peer.Lobby().Code, peer.Hosting(), map[int]relay.Vec{}}
		if err = peer.Publish(state); err == nil {
			err = peer.Err()
		}
		for _, m := range peer.Players() {
			if peer.Sample(m.ID, state) {
				line.Drawn[m.ID] = state.Root.Position
			}
		}
		_ = json.NewEncoder(os.Stdout).Encode(line)
	}
	fmt.Fprintln(os.Stderr, err)
	return 1
}

type process struct {
	*exec.Cmd
	stdin io.Closer
	last  atomic.Pointer[report]
}

func spawn(t testing.TB, url, code string) *process {
	p := &process{Cmd: exec.Command(os.Args[0], code)}
	p.last.Store(&report{})
	p.Env, p.Stderr = append(os.Environ(), peerVariable+"="+url), os.Stderr
	out, err := p.StdoutPipe()
	if err == nil {
		p.stdin, err = p.StdinPipe()
	}
	if err == nil {
		err = p.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		for lines, line := json.NewDecoder(out), new(report); lines.Decode(line) == nil; line = new(report) {
			p.last.Store(line)
		}
	}()
	t.Cleanup(func() { _, _ = p.Process.Kill(), p.Wait() })
	return p
}

// changeHosts has ten processes play, and in each round ends the host. Then it brings that one back if it can,
// or else adds a newcomer by the same code. It returns the longest that the other nine took to see each other again.
func changeHosts(t testing.TB, rounds int, end, bringBack func(*process) error) (longest time.Duration) {
	r := servertest.Start(t, server.Options{Lobbies: &server.Lobbies{}})
	players := []*process{spawn(t, r.URL, "")}
	r.Until("the lobby is open", func() bool { return players[0].last.Load().Code != "" })
	code, host, epoch := players[0].last.Load().Code, 0, 0
	// together says that under one host, of a later epoch, each draws every other's own actor as it was after a time.
	together := func(after int, since float64) bool {
		hosts := 0
		for i, viewer := range players {
			seen := viewer.last.Load()
			if seen.Hosting {
				hosts, host, epoch = hosts+1, i, seen.Epoch
			}
			for _, owner := range players {
				root := seen.Drawn[owner.last.Load().ID]
				if seen.Code != code || seen.Epoch <= after || owner != viewer && (root[0] <= since || root[1] != mark(owner.Process.Pid)) {
					return false
				}
			}
		}
		return hosts == 1
	}
	for round := 0; ; round++ {
		for len(players) < 10 {
			players = append(players, spawn(t, r.URL, code))
		}
		since := clock()
		if r.Until("ten see each other", func() bool { return together(0, since) }); round == rounds {
			return longest
		}
		old, oldEpoch, began := players[host], epoch, time.Now()
		// The picture runs on for up to 50 ms, so only what is later than that came through the new host.
		players, since = slices.Delete(players, host, host+1), clock()+0.1
		if err := end(old); err != nil {
			t.Fatal(err)
		}
		r.Until("nine see each other again", func() bool { return together(oldEpoch, since) })
		longest = max(longest, time.Since(began))
		if bringBack != nil {
			if err := bringBack(old); err != nil {
				t.Fatal(err)
			}
			players = append(players, old)
		}
	}
}

var endings = map[string]func(*process) error{
	"killed": func(p *process) error { return p.Process.Kill() },
	"leaves": func(p *process) error { return p.stdin.Close() },
}

func TestTenProcessesPlayOnThroughFiveChangesOfHost(t *testing.T) {
	t.Setenv(peerVariable+"_BEGAN", time.Now().Format(time.RFC3339))
	for name, end := range endings {
		t.Run(name, func(t *testing.T) { changeHosts(t, 5, end, nil) })
	}
}

func BenchmarkChangeOfHost(b *testing.B) {
	b.Setenv(peerVariable+"_BEGAN", time.Now().Format(time.RFC3339))
	for name, end := range endings {
		b.Run(name, func(b *testing.B) {
			var longest time.Duration
			for b.Loop() {
				longest = max(longest, changeHosts(b, 5, end, nil))
			}
			b.ReportMetric(float64(longest.Milliseconds()), "longest-ms")
		})
	}
}

//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/redistest"
	"github.com/sametick/sametick/internal/seats"
)

// process is a command that has printed its first line.
type process struct {
	*exec.Cmd
	URL, logFile string
	lines        *json.Decoder
}

func startProcess(t *testing.T, args ...string) *process {
	p := &process{Cmd: sametick(t, append(args, "--json")...), logFile: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(p.logFile)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	p.Stderr = log
	out, _ := p.StdoutPipe()
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Wait() })
	var first struct{ URL string }
	if p.lines = json.NewDecoder(out); p.lines.Decode(&first) != nil {
		t.Fatalf("%v did not start:\n%s", args, p.log())
	}
	p.URL = first.URL
	return p
}

func (p *process) log() string {
	text, _ := os.ReadFile(p.logFile)
	return string(text)
}

// last waits for its end, and returns its last line.
func (p *process) last(t *testing.T) (line map[string]any) {
	for p.lines.Decode(&line) == nil {
	}
	if err := p.Wait(); err != nil {
		t.Errorf("%v: %v\n%s", p.Args[1:], err, p.log())
	}
	return line
}

// site is three nodes on one Redis, a load, and a player in a room of their own on each node.
type site struct {
	t       *testing.T
	redis   *redistest.Server
	nodes   []*process
	load    *process
	players map[*process]*client.Session
	keys    map[*process]string
}

func (s *site) startNode(drain string) *process {
	host := "127.0.0.1"
	if runtime.GOOS == "linux" { // where a client that dialled the wrong node's host would fail
		host = fmt.Sprint("127.0.0.", len(s.nodes)+1)
	}
	node := startProcess(s.t, "serve", "arena", "--addr", host+":0", "--redis", s.redis.URL, "--drain", drain, "--max-load", "1")
	s.nodes = append(s.nodes, node)
	return node
}

func startSite(t *testing.T, drain string) *site {
	s := &site{t: t, redis: redistest.Start(t), players: map[*process]*client.Session{}, keys: map[*process]string{}}
	for range 3 {
		s.startNode(drain)
	}
	for i := range 3 {
		key := fmt.Sprint("room ", i)
		player, home := s.join(s.nodes[2], key)
		s.players[home], s.keys[home] = player, key
	}
	if len(s.players) != 3 {
		t.Fatalf("three rooms are on %d nodes", len(s.players))
	}
	s.load = startProcess(t, "load", s.nodes[0].URL, "--players", "12", "--duration", "1h")
	return s
}

// join returns a player, and the node that has their room.
func (s *site) join(through *process, key string) (*client.Session, *process) {
	s.t.Helper()
	player, err := client.Connect(s.t.Context(), client.Options{URLs: []string{through.URL}, Key: key, Transport: client.UDP})
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(player.Leave)
	answer, err := http.Post(through.URL+"/join", "", strings.NewReader(fmt.Sprintf(`{"protocol":1,"resume":%q,"link":1}`, player.ResumeToken())))
	if err != nil {
		s.t.Fatal(err)
	}
	defer answer.Body.Close()
	var grant seats.Grant
	_ = json.NewDecoder(answer.Body).Decode(&grant)
	for _, node := range s.nodes {
		if grant.WebSocket == node.URL+"/connect" {
			return player, node
		}
	}
	s.t.Fatalf("the grant %+v is of no node", grant)
	return nil, nil
}

func (s *site) until(what string, done func() bool) {
	s.t.Helper()
	for began := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			s.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (s *site) playsOn(nodes ...*process) {
	s.t.Helper()
	for _, node := range nodes {
		p := s.players[node]
		states := p.Telemetry().States
		if s.until("states come", func() bool { p.Frame(); return p.Telemetry().States > states+10 || p.Err() != nil }); p.Err() != nil {
			s.t.Fatalf("a player of %s lost their seat: %v", node.URL, p.Err())
		}
	}
}

func (s *site) ends(node *process) *client.Error {
	s.until("the player is told", func() bool { return s.players[node].Status() == client.Closed })
	ending, _ := errors.AsType[*client.Error](s.players[node].Err())
	return ending
}

func (s *site) loadKeptItsSeats() {
	s.t.Helper()
	_ = s.load.Process.Signal(os.Interrupt)
	if report := s.load.last(s.t); report["players"] != 12.0 || strings.Contains(s.load.log(), "kept their seat") {
		s.t.Errorf("the load reports %v\n%s", report, s.load.log())
	} else {
		s.t.Log("the load's disconnects:", report["disconnects"])
	}
}

func TestKillingANodeEndsOnlyItsRoomsWhosePlayersAreToldAndJoinAgain(t *testing.T) {
	t.Parallel()
	// A frozen process answers nothing, like a machine without power.
	for name, signal := range map[string]os.Signal{"killed": os.Kill, "frozen": syscall.SIGSTOP} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startSite(t, "1h")
			victim := s.nodes[2] // through which all three joined
			others := s.nodes[:2]
			_ = victim.Process.Signal(signal)
			killed := time.Now()
			if ending := s.ends(victim); ending.Code != "node_lost" {
				t.Errorf("its player was told %v", ending)
			}
			told := time.Since(killed)
			s.join(s.nodes[1], s.keys[victim])
			t.Logf("told after %v, and playing again after %v", told, time.Since(killed))
			s.playsOn(others...)
		})
	}
}

func TestRestartingRedisEmptyInterruptsNoMatchAndTheDirectoryRefills(t *testing.T) {
	t.Parallel()
	s := startSite(t, "1h")
	s.redis.Kill()
	s.until("a node notices", func() bool { return strings.Contains(s.nodes[0].log(), "out of reach") })
	s.playsOn(s.nodes...)
	s.redis.Restart()
	store := redis.NewClient(&redis.Options{Addr: strings.TrimPrefix(s.redis.URL, "redis://")})
	defer store.Close()
	for node, player := range s.players {
		s.until("Redis has the room", func() bool { return store.HExists(t.Context(), "{sametick}:names", "room:"+player.Room().Code).Val() })
		if friend, _ := s.join(s.nodes[0], s.keys[node]); friend.Room() != player.Room() {
			t.Errorf("a key led to %v, want %v", friend.Room(), player.Room())
		}
	}
	s.playsOn(s.nodes...)
	s.loadKeptItsSeats()
}

func TestARollingRestartDropsNobodyBeforeTheDeadline(t *testing.T) {
	t.Parallel()
	s := startSite(t, "1h")
	old := s.nodes
	for i, node := range old {
		fresh := s.startNode("2s")
		_ = node.Process.Signal(syscall.SIGTERM)
		s.until("it drains", func() bool { return strings.Contains(node.log(), "draining") })
		player, home := s.join(fresh, fmt.Sprint("new ", i))
		if s.players[fresh] = player; home != fresh {
			t.Fatalf("a new room is on %s, and not on the empty node", home.URL)
		}
	}
	s.playsOn(s.nodes...)
	s.loadKeptItsSeats()
	for _, node := range old {
		if s.players[node].Leave(); node.last(t)["rooms"] != 0.0 {
			t.Errorf("%s stopped before its last room", node.URL)
		}
	}

	late, signalled := s.nodes[3], time.Now()
	_ = late.Process.Signal(syscall.SIGTERM)
	if ending := s.ends(late); *ending != (client.Error{Code: "closing", Message: "the server closed the room"}) || time.Since(signalled) < 2*time.Second {
		t.Errorf("after %v a match that outlasted the deadline was told %v", time.Since(signalled), ending)
	}
	late.last(t)
}

package servertest

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/server"
)

const (
	// patience is far beyond what anything takes, so that a busy machine fails no test.
	patience   = 30 * time.Second
	pollPeriod = 5 * time.Millisecond
)

// Main runs a package's tests, and fails if they leave a goroutine behind.
func Main(m *testing.M) {
	_ = flag.Set("test.parallel", "8") // they mostly wait, so more can run than there are cores
	status := m.Run()
	var leak error
	if status == 0 && flag.Lookup("test.fuzz").Value.String() == "" && !poll(func() bool { leak = goleak.Find(); return leak == nil }) {
		fmt.Fprintln(os.Stderr, leak)
		status = 1
	}
	os.Exit(status)
}

func poll(done func() bool) bool {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(pollPeriod) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// Rig is a server on loopback, and the players that a test has connected.
type Rig struct {
	*server.Server
	URL string

	t       testing.TB
	players []*Player
	log     logBuffer
}

// Start listens on TCP and UDP until the test ends. Without games it offers [Game].
func Start(t testing.TB, options server.Options) *Rig {
	t.Helper()
	r := &Rig{t: t}
	if options.Games == nil {
		options.Games = []server.Game{Game{}.Offer("game")}
	}
	options.UDPAddr = "127.0.0.1:0"
	options.Logger = slog.New(slog.NewTextHandler(&r.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	web := httptest.NewUnstartedServer(nil)
	r.URL = "http://" + web.Listener.Addr().String()
	if options.Node != nil && options.Node.URL == "" {
		options.Node.URL = r.URL
	}
	var err error
	if r.Server, err = server.New(options); err != nil {
		web.Close()
		t.Fatal(err)
	}
	web.Config.Handler = r.Server
	web.Start()
	t.Cleanup(func() {
		if err := r.Close(); err != nil {
			t.Error(err)
		}
		if web.Close(); t.Failed() {
			t.Log(r.Log())
		}
	})
	return r
}

// EachPath runs a test in parallel on each transport, fast and portable.
func EachPath(t *testing.T, test func(t *testing.T, options server.Options, transport client.Transport)) {
	t.Parallel()
	for _, transport := range []client.Transport{client.UDP, client.WebSocket} {
		for path, portable := range map[string]bool{"fast": false, "portable": true} {
			t.Run(string(transport)+"-"+path, func(t *testing.T) {
				t.Parallel()
				test(t, server.Options{Portable: portable}, transport)
			})
		}
	}
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logBuffer) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

// Log is all that the server has logged.
func (r *Rig) Log() string {
	r.log.mu.Lock()
	defer r.log.mu.Unlock()
	return r.log.text.String()
}

// Player is a session, and the texts of the events that it has heard.
type Player struct {
	*client.Session
	Said, Gone []string

	t testing.TB
}

// Try connects a player, who leaves when the test ends. Without URLs it goes straight to the server.
func (r *Rig) Try(options client.Options) (*Player, error) {
	if options.URLs == nil {
		options.URLs = []string{r.URL}
	}
	session, err := client.Connect(r.t.Context(), options)
	if err != nil {
		return nil, err
	}
	r.t.Cleanup(session.Leave)
	p := &Player{Session: session, t: r.t}
	for eventType, heard := range map[string]*[]string{"said": &p.Said, "gone": &p.Gone} {
		p.On(eventType, func(event client.Event) {
			var text string
			if err := event.Data.Decode(&text); err != nil {
				r.t.Error(err)
			}
			*heard = append(*heard, text)
		})
	}
	r.players = append(r.players, p)
	return p, nil
}

// Join is Try for a player who must get in.
func (r *Rig) Join(options client.Options) *Player {
	r.t.Helper()
	p, err := r.Try(options)
	if err != nil {
		r.t.Fatal(err)
	}
	return p
}

// Until runs every player's frames until something has come about.
func (r *Rig) Until(what string, done func() bool) {
	r.t.Helper()
	if !poll(func() bool {
		for _, p := range r.players {
			p.Frame()
		}
		return done()
	}) {
		r.t.Fatalf("gave up waiting until %s", what)
	}
}

// Echo has a player say something, and waits until they hear it.
func (r *Rig) Echo(p *Player, text string) {
	r.t.Helper()
	p.Do("say", text)
	r.Until(p.ID()+" hears "+text, func() bool { return slices.Contains(p.Said, text) })
}

// Ticks waits until a player has had the states of some more ticks.
func (r *Rig) Ticks(p *Player, ticks int) {
	r.t.Helper()
	want := p.Telemetry().States + ticks
	r.Until(fmt.Sprint(ticks, " more states arrive"), func() bool { return p.Telemetry().States >= want })
}

// Ends waits until a player's session has closed and its last events are heard,
// and checks why.
func (r *Rig) Ends(p *Player, code string) {
	r.t.Helper()
	r.Until(p.ID()+" is closed", func() bool { return p.Status() == client.Closed })
	if p.Frame(); Code(p.Err()) != code {
		r.t.Fatalf("the session ended with %v, want %s", p.Err(), code)
	}
}

// Do sends a command that must be taken.
func (p *Player) Do(command string, data any) {
	p.t.Helper()
	if err := p.Send(command, data); err != nil {
		p.t.Fatal(err)
	}
}

// Sees returns the entity that the player draws under an id, or nil.
func (p *Player) Sees(id string) *client.Entity {
	if i := slices.IndexFunc(p.Entities(), func(e client.Entity) bool { return e.ID == id }); i >= 0 {
		return &p.Entities()[i]
	}
	return nil
}

// Code is that of a [client.Error], and empty for any other error.
func Code(err error) string {
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		return refusal.Code
	}
	return ""
}

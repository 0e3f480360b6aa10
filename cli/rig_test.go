package cli_test

import (
	"context"
	"encoding/json"
	"flag"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"go.uber.org/goleak"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
)

// patience bounds a wait for something that should come at once.
const patience = 30 * time.Second

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8") // the parallel ones mostly wait
	goleak.VerifyTestMain(m)
}

// echo is a game for three that tells all that reaches it, and obeys some commands.
type echo struct{}

func (*echo) Config() room.Config {
	return room.Config{MaxPlayers: 3, Preset: room.Preset{Name: "topdown"}}
}

func (*echo) OnJoin(ctx *room.Ctx, p *room.Player) {
	ctx.Entities.Spawn(p.ID, room.Fields{Owner: p.ID, HP: float32(ctx.Between(1, 100))})
	ctx.Log("joined: " + p.Name)
}

func (*echo) OnLeave(ctx *room.Ctx, p *room.Player, reason room.LeaveReason) {
	ctx.Entities.Remove(ctx.Entities.Get(p.ID))
	ctx.Emit("leave", []any{p.ID, string(reason)})
}

func (*echo) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	ctx.Emit("input", []any{p.ID, in.Seq, in.MoveX, in.Buttons})
}

func (*echo) OnCommand(ctx *room.Ctx, p *room.Player, name string, data room.Data) {
	switch name {
	case "panic":
		panic("as asked")
	case "close":
		ctx.Close()
	default:
		var plain any
		if err := data.Decode(&plain); err != nil {
			panic(err)
		}
		ctx.Emit("command", []any{p.ID, name, plain})
	}
}

func echoGame() cli.Game {
	return cli.Game{Name: "echo", New: func() room.Game { return &echo{} }, Page: "page/index.html", Files: fstest.MapFS{
		"page/index.html": {Data: []byte(`<script type="module" src="main.ts"></script>`)},
		"page/main.ts":    {Data: []byte(`import { connect } from "sametick"; const aLongName = await connect(); console.log(aLongName, aLongName);`)},
	}}
}

// transcript is a stream that a test reads while a command writes it.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *transcript) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// command is one run of the program, in this process.
type command struct {
	t        *testing.T
	out, log transcript
	// wait returns the exit status. stop interrupts the command first.
	wait, stop func() int
}

func start(t *testing.T, options cli.Options, args ...string) *command {
	c := &command{t: t}
	if options.Games == nil {
		options.Games = []cli.Game{echoGame()}
	}
	options.Name, options.Stdout, options.Stderr = "game", &c.out, &c.log
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	status := make(chan int)
	go func() { status <- cli.Run(ctx, options, args) }()
	c.wait = sync.OnceValue(func() int { return <-status })
	c.stop = func() int { cancel(); return c.wait() }
	t.Cleanup(func() { c.stop() })
	return c
}

// serve starts dev or serve on free loopback ports, and returns its url too.
func serve(t *testing.T, options cli.Options, args ...string) (*command, string) {
	t.Helper()
	c := start(t, options, append(args, "--json", "--addr", "127.0.0.1:0")...)
	return c, c.event("listening")["url"].(string)
}

// event waits for a line of JSON.
func (c *command) event(name string) (line map[string]any) {
	c.t.Helper()
	c.until("the line "+name, func() bool {
		for text := range strings.Lines(c.out.String()) {
			if line = nil; json.Unmarshal([]byte(text), &line) == nil && line["event"] == name {
				return true
			}
		}
		return false
	})
	return line
}

func (c *command) until(what string, holds func() bool) {
	c.t.Helper()
	for began := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > patience {
			c.t.Fatalf("waited in vain for %s\n%s%s", what, &c.out, &c.log)
		}
	}
}

// wantFailure expects the command to end by itself with an error and no result.
func (c *command) wantFailure(status int, parts ...string) {
	c.t.Helper()
	if got := c.wait(); got != status || c.out.String() != "" {
		c.t.Errorf("the status is %d and the output %.200q; want %d and none\n%s", got, &c.out, status, &c.log)
	}
	wantParts(c.t, c.log.String(), parts...)
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%.1000s", part, text)
		}
	}
}

func connect(t *testing.T, options client.Options) *client.Session {
	t.Helper()
	session, err := client.Connect(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Leave)
	return session
}

// request takes headers as a name and a value in turn.
func request(t *testing.T, method, url, body string, headers ...string) (status int, answer string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host, r.Close = r.Header.Get("Host"), true
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, strings.TrimSpace(string(text))
}

func writeFile(t *testing.T, name, text string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

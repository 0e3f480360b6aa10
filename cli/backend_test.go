package cli_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
	"github.com/sametick/sametick/sim/collide"
)

// race has options, shared and private data, a step with an axis and a field of its own, and a result.
type race struct {
	Shared struct {
		Laps int
		Flag string
	}
	Private map[string]struct{ Lane int }
}

func (*race) Config() room.Config {
	return room.Config{Preset: room.Preset{Name: "topdown"}, Fields: []room.Field{{Name: "boosts", Type: room.I32}}, Inputs: []string{"boost"}}
}

func (g *race) Setup(_ *room.Config, data room.Data) error {
	var options struct{ Laps int }
	if err := data.DecodeStrict(&options); err != nil || options.Laps < 0 {
		return errors.Join(err, errors.New("laps must be 0 or more"))
	}
	g.Shared.Laps = options.Laps
	return nil
}

func (*race) OnAdmit(_ *room.Ctx, p *room.Player) string {
	if p.Name == "late" {
		return "the grid is closed"
	}
	return ""
}

func (g *race) OnJoin(ctx *room.Ctx, p *room.Player) {
	ctx.Entities.Spawn(p.ID, room.Fields{Owner: p.ID})
	g.Private[p.ID] = struct{ Lane int }{p.Seat}
	ctx.Log(p.Name, "races", g.Shared.Laps, "laps")
}

func boost(body *room.Fields, in room.Input, _ float64, _ *collide.World) {
	if in.Axis("boost") > 0 {
		body.X++
		body.SetInt("boosts", body.Int("boosts")+1)
	}
}

func (*race) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	boost(&ctx.Entities.BodyOf(p).Fields, in, ctx.DT, ctx.World)
}

func (g *race) OnMessage(ctx *room.Ctx, name string, data room.Data) {
	if name == "finish" {
		ctx.Close()
	} else if err := data.Decode(&g.Shared.Flag); err != nil {
		panic(err)
	}
}

func (g *race) OnClose(ctx *room.Ctx) { ctx.Report("result", g.Shared) }

func racing() cli.Options {
	bot := func(s *client.Session, _ func() float64) { _ = s.SetAxis("boost", 1) }
	return cli.Options{Games: []cli.Game{{
		Name: "race", New: func() room.Game { return &race{} }, Bot: func() client.Bot { return bot }, Predict: client.Prediction{Step: boost},
	}}}
}

func TestRunTakesOptionsAxesAndMessagesAndPrintsTheDataAndTheReports(t *testing.T) {
	options := racing()
	options.Stdin = strings.NewReader(`{"tick": 1, "player": "a", "boost": 1}
{"tick": 1, "player": "late"}
{"tick": 2, "message": "flag", "data": "yellow"}
{"tick": 3, "message": "finish"}`)
	c := start(t, options, "run", "--inputs", "-", "--ticks", "9", "--options", `{"laps": 3}`)
	lines := strings.Split(strings.TrimSpace(c.output()), "\n")
	if len(lines) != 3 {
		t.Fatalf("it printed %q", lines)
	}
	wantParts(t, lines[0], `"boosts":1`, `"shared":{"laps":3,"flag":""},"private":{"a":{"lane":1}}}`)
	wantParts(t, lines[1], `"boosts":2`, `"shared":{"laps":3,"flag":"yellow"}`)
	wantParts(t, lines[2], `"reports":[{"name":"result","data":{"laps":3,"flag":"yellow"}}]`)
	wantParts(t, c.log.String(), "player=late", "the grid is closed")
}

func TestBadRoomOptionsAndBackendFlagsAreWrongUsage(t *testing.T) {
	const running, serving = "run --inputs - --ticks 1 ", "serve --addr 127.0.0.1:0 "
	for args, says := range map[string]string{
		running + `--options {"lpas":1}`:                                   "did you mean \"laps\"",
		running + `--options laps`:                                         "it must be JSON",
		`dev --addr 127.0.0.1:0 --options {"laps":-1}`:                     "laps must be 0 or more",
		`dev --addr 127.0.0.1:0 --bots 0 --options {}`:                     "--bots is 0",
		serving + "--report-url reports.test":                              "--report-url must look like",
		serving + "--report-secret s":                                      "give that too",
		serving + "--hash-every -1":                                        "--hash-every is -1",
		serving + "--report-url http://127.0.0.1/ --report-secret whsec_!": "--report-secret",
	} {
		start(t, racing(), strings.Fields(args)...).wantFailure(2, says)
	}
}

func TestServePostsTheReportsOfTheRoomsThatItStopsAndLogsHashes(t *testing.T) {
	var posted transcript
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if posted.String() == "" {
			w.WriteHeader(http.StatusBadGateway)
		}
		body, _ := io.ReadAll(r.Body)
		_, _ = fmt.Fprintf(&posted, "%.3s %s\n", r.Header.Get("Webhook-Signature"), body)
	}))
	defer endpoint.Close()
	t.Setenv("SAMETICK_REPORT_SECRET", "s3cret")
	c, url := serve(t, racing(), "serve", "--report-url", endpoint.URL, "--hash-every", "2")
	connect(t, client.Options{URLs: []string{url}, Options: map[string]int{"laps": 5}})
	c.until("a hash", func() bool { return strings.Contains(c.log.String(), `"tick":2,"hash":"`) })
	status := c.stop()
	if first, second, _ := strings.Cut(strings.TrimSpace(posted.String()), "\n"); status != 0 || first != second || strings.Contains(c.log.String(), "s3cret") {
		t.Errorf("the status is %d, after the posts\n%s%s", status, &posted, &c.log)
	}
	wantParts(t, posted.String(), `v1, {"id":"`, `"game":"race"`, `"name":"result","data":{"laps":5,"flag":""}}`)
}

func TestAProgramsOwnHooksSignPlayersInAndTakeReports(t *testing.T) {
	options, reports := racing(), make(chan server.Report, 1)
	options.Authenticate = func(_ *http.Request, token string) (server.Identity, error) {
		return server.Identity{UID: token, Name: "Sir " + token}, nil
	}
	options.OnReport = func(_ context.Context, report server.Report) error {
		reports <- report
		return nil
	}
	start(t, options, "serve", "--addr", "127.0.0.1:0", "--report-url", "http://127.0.0.1/").wantFailure(2, "leave --report-url out")
	c, url := serve(t, options, "serve")
	session := connect(t, client.Options{URLs: []string{url}, Auth: "Ann"})
	if c.stop(); session.Players()[0].Name != "Sir Ann" || len(reports) != 1 || (<-reports).Room != session.Room().ID {
		t.Errorf("the players were %v\n%s", session.Players(), &c.log)
	}
}

func TestAGamesOwnBotsBringOptionsAndPredictItsStep(t *testing.T) {
	t.Parallel()
	c, url := serve(t, racing(), "dev", "--bots", "1", "--options", `{"laps": 7}`)
	c.until("the bot's join", func() bool { return strings.Contains(c.log.String(), "Bot 1 races 7 laps") })
	corrections := func(options cli.Options) float64 {
		load := start(t, options, "load", url, "--bot", "--players", "1", "--duration", "500ms", "--json")
		return load.event("report")["corrections"].(float64)
	}
	blind := racing()
	blind.Games[0].Predict = client.Prediction{}
	// A busy machine can starve a bot of frames, which costs a correction too.
	c.until("a load without corrections", func() bool { return corrections(racing()) == 0 })
	c.until("corrections without the step", func() bool { return corrections(blind) > 0 })
}

func TestABotThatPanicsIsLoggedAndDevServesOn(t *testing.T) {
	options := racing()
	options.Games[0].Bot = func() client.Bot { return func(*client.Session, func() float64) { panic("no route") } }
	c, url := serve(t, options, "dev", "--bots", "1")
	c.until("the log", func() bool { return strings.Contains(c.log.String(), "Bot panicked") })
	wantParts(t, c.log.String(), "no route", "backend_test.go")
	connect(t, client.Options{URLs: []string{url}})
}

package cli

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/sametick/sametick/cli/internal/crowd"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/client/webtransport"
	"github.com/sametick/sametick/internal/workload"
)

const maxPlayers = 100_000

type loadCommand struct {
	URL       string        `arg:"" help:"The server's address, such as http://127.0.0.1:7350."`
	Players   int           `default:"10" help:"How many bots play."`
	Duration  time.Duration `default:"10s" help:"How long to measure, once all have joined."`
	Transport string        `default:"udp" enum:"udp,ws,webtransport" help:"udp, ws for WebSocket, or webtransport."`
	Game      string        `placeholder:"NAME" help:"Which of the server's games. The default is its first."`
	Options   roomOptions   `placeholder:"JSON" help:"The options of the rooms that the players open."`
	Bot       bool          `help:"Play the game's own bot, in place of the standard workload."`
	CA        string        `name:"ca" placeholder:"FILE" help:"Trust the certificates in this PEM file, in place of the system's."`
}

type joinedLine struct {
	Event   string `json:"event"`
	Players int    `json:"players"`
}

func (c *loadCommand) check() error {
	switch u, err := url.Parse(c.URL); {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return usagef("%.80q is not a server's address; it must look like %s", c.URL, client.DefaultURL)
	case c.Players < 1 || c.Players > maxPlayers:
		return usagef("--players is %d; it must be from 1 to %d", c.Players, maxPlayers)
	case c.Duration <= 0:
		return usagef("--duration is %v; it must be above 0, such as 10s", c.Duration)
	}
	return nil
}

// Run joins the players, measures them for the duration, and has them leave. An
// interrupt cuts the duration short.
func (c *loadCommand) Run(ctx context.Context, p *program) error {
	if err := c.check(); err != nil {
		return err
	}
	web, err := c.httpClient()
	if err != nil {
		return err
	}
	options := client.Options{URLs: []string{c.URL}, Game: c.Game, Transport: client.Transport(c.Transport), HTTPClient: web, Simulate: client.InputsOnly}
	options.Dialer = webtransport.Dialer()
	if _, options.Options, err = c.Options.parse(); err != nil {
		return err
	}
	newBot := workload.NewBot
	if c.Bot {
		game, err := p.game(c.Game)
		if err != nil {
			return err
		}
		if game.Bot == nil {
			return usagef("the game %s has no Bot; leave --bot out", game.Name)
		}
		newBot, options.Game, options.Simulate = game.Bot, game.Name, client.Predicted
		game.seatBot(&options)
	}
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	players := crowd.New(newBot, p.log)
	defer players.Leave()
	shown := p.progress("Joining", c.Players)
	err = players.Join(ctx, options, c.Players, shown.advance)
	if shown.end(); err != nil {
		return err
	}
	before := players.Tally()
	greeting := fmt.Sprintf("All %d players have joined over %s. Measuring for %v.", c.Players, c.Transport, c.Duration)
	if err := p.result(joinedLine{"joined", c.Players}, greeting); err != nil {
		return err
	}
	c.wait(ctx, p)
	after := players.Tally()
	if after.FirstEnding != nil {
		p.log.Warn("not every player kept their seat", "cause", after.FirstEnding)
	}
	report := after.Since(before)
	return p.result(report, report.String())
}

func (c *loadCommand) wait(ctx context.Context, p *program) {
	shown := p.progress("Measuring", int(c.Duration/progressPeriod)+1)
	defer shown.end()
	ctx, cancel := context.WithTimeout(ctx, c.Duration)
	defer cancel()
	ticker := time.NewTicker(progressPeriod)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			shown.advance()
		}
	}
}

// httpClient returns nil for the default one.
func (c *loadCommand) httpClient() (*http.Client, error) {
	if c.CA == "" {
		return nil, nil
	}
	roots, err := readRoots("--ca", c.CA)
	if err != nil {
		return nil, err
	}
	return &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: roots}}}, nil
}

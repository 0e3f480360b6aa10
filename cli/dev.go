package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"

	"github.com/sametick/sametick/cli/internal/desync"
	"github.com/sametick/sametick/internal/origin"
	"github.com/sametick/sametick/room"
)

const (
	// usualBots is the default, unless they would take more than half of a room.
	usualBots = 4
	maxBots   = 1000
)

type devCommand struct {
	Game    string       `arg:"" optional:"" help:"The game. The default is the project in this folder, or else the first."`
	Addr    string       `default:"127.0.0.1:7350" placeholder:"HOST:PORT" help:"Where to listen, on TCP and UDP. Port 0 picks free ports. The default is 127.0.0.1:7350."`
	Bots    *int         `placeholder:"N" help:"How many bots play. The default is 4, or half the seats if that is fewer."`
	Options roomOptions  `placeholder:"JSON" help:"The options of the room that the bots open."`
	Sync    string       `placeholder:"MODEL" help:"authority or rollback, in place of the game's own config.sync."`
	Backend backendFlags `embed:""`
	Network network      `embed:"" group:"Simulated network, in each direction:"`
}

// Validate is called by the parser, so its errors are wrong usage.
func (c *devCommand) Validate() error {
	if c.Bots != nil && (*c.Bots < 0 || *c.Bots > maxBots) {
		return fmt.Errorf("--bots is %d; it must be from 0 to %d", *c.Bots, maxBots)
	}
	return errors.Join(checkSyncFlag(c.Sync), checkAddr("--addr", c.Addr), c.Backend.check(), c.Network.check())
}

// Run serves until it is interrupted.
func (c *devCommand) Run(ctx context.Context, p *program) error {
	if c.Game == "" && (p.Modules == nil || !isProject(".")) {
		c.Game = p.Games[0].Name
	}
	found, err := p.findGame(c.Game)
	if err != nil {
		return err
	}
	found.sync = room.Sync(c.Sync)
	first, err := p.loadVersion(found)
	if err != nil {
		return err
	}
	if _, err := c.botCount(first.game); err != nil {
		return err
	}
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	pageErr := first.buildPage(ctx, p)
	l := &live{found: found, options: c.Options, watched: first.files, asks: make(chan chan struct{})}
	l.good.Store(first)
	l.desyncs = desync.New(l.playing, func() *slog.Logger { return p.log }) // listen replaces the log
	options := c.Backend.serverOptions()
	options.Network, options.OnTick = new(c.Network.conditions()), l.onTick
	options.MaxLoad = 1 // a reload must get its room, however slow the game
	options.WebTransport = offerWebTransport(anyPort(c.Addr), nil)
	game := first.game
	if !game.isRelay() {
		game.New = l.desyncs.NewRoom
	}
	code := game.code()
	if code != nil {
		code = func() string { return l.good.Load().game.code()() }
	}
	h, err := p.listen(game, code, c.Addr, options, nil)
	if err != nil {
		return err
	}
	l.host, l.bots, h.alongside = h, func(ctx context.Context, game Game) { c.keepBots(ctx, *h, game) }, l.run
	if pageErr != nil {
		l.broken(pageErr)
	}
	h.routes.Handle("/dev/network", origin.OwnPagesOnly(&networkControl{server: h.server, current: c.Network}))
	h.routes.Handle("GET /dev/status", origin.OwnPagesOnly(http.HandlerFunc(l.serveStatus)))
	h.routes.HandleFunc("GET "+overlayPath, serveOverlay)
	l.desyncs.Route(h.routes)
	h.servePage(l)
	greeting := fmt.Sprintf("Play %s at %s", game.Name, h.url)
	if game.Page == "" {
		greeting = fmt.Sprintf("Serving %s, which has no page, at %s", game.Name, h.url)
	}
	return h.run(ctx, printable(greeting)+"\nPress Ctrl+C to stop.")
}

// keepBots plays one version's bots until the context ends.
func (c *devCommand) keepBots(ctx context.Context, h host, game Game) {
	h.game = game
	count, err := c.botCount(game)
	if err != nil {
		h.log.Error("the bots cannot play", "error", err)
	}
	if game.isRelay() {
		h.keepRelayBots(ctx, count)
		return
	}
	_, roomOptions, _ := c.Options.parse() // botCount has parsed them
	var playing sync.WaitGroup
	for i := range count {
		playing.Go(func() { h.keepBot(ctx, botName(i), roomOptions) })
	}
	playing.Wait()
}

// botCount also finds out whether the game takes the options that the bots will bring.
func (c *devCommand) botCount(game Game) (int, error) {
	if game.isRelay() {
		return c.relayBotCount(game)
	}
	if c.Bots != nil && *c.Bots == 0 {
		if c.Options != "" {
			return 0, usagef("--options are for the room that the bots open, and --bots is 0; have the page give them")
		}
		return 0, nil
	}
	trial, err := c.Options.open(game, room.Header{})
	if err != nil {
		return 0, err
	}
	defer trial.Release()
	if c.Bots != nil {
		return *c.Bots, nil
	}
	return min(usualBots, trial.Config().MaxPlayers/2), nil
}

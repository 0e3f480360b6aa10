package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/sametick/sametick/internal/limits"
	"github.com/sametick/sametick/internal/origin"
	"github.com/sametick/sametick/internal/proxy"
)

type serveCommand struct {
	Games            []string `arg:"" name:"game" optional:"" sep:"none" help:"The games. The first is for clients that name none. Its page is at /, and the others' at /games/NAME/. It may be left out if there is only one."`
	Addr             string   `env:"SAMETICK_ADDR" placeholder:"HOST:PORT" help:"Where to listen, on TCP and UDP. Port 0 picks free ports. The default is :7350, or :443 with --domain."`
	WebTransportAddr string   `env:"SAMETICK_WEBTRANSPORT_ADDR" name:"webtransport-addr" placeholder:"HOST:PORT" help:"Where to listen for WebTransport, on UDP, or off. The default is 1000 above the port of --addr."`
	Origins          []string `env:"SAMETICK_ORIGINS" placeholder:"ORIGIN" help:"The only other web origins whose pages may play. The default is any."`
	TrustedProxies   []string `env:"SAMETICK_TRUSTED_PROXIES" placeholder:"ADDRESS" help:"The addresses or networks of reverse proxies, whose X-Forwarded-For and X-Forwarded-Host are believed."`
	MaxRooms         int      `env:"SAMETICK_MAX_ROOMS" default:"10000" help:"The most rooms and lobbies at once."`
	Record           string   `env:"SAMETICK_RECORD" placeholder:"DIR" help:"A folder that gets a recording of each room, for replay."`
	Sync             string   `env:"SAMETICK_SYNC" placeholder:"MODEL" help:"authority or rollback, in place of the game's own config.sync."`

	PlayersPerAddress int `env:"SAMETICK_PLAYERS_PER_ADDRESS" default:"512" help:"The most players from one address, from which its other limits follow. Loopback has none."`

	Lobbies []string `env:"SAMETICK_LOBBIES" placeholder:"NAMESPACE" help:"The relay games to serve lobbies for, or any. With no GAME, only lobbies are served."`

	TLS     tlsFlags         `embed:""`
	Backend backendVariables `embed:""`
	SignIn  signInFlags      `embed:""`
	Admin   adminFlags       `embed:""`
	Node    nodeFlags        `embed:""`
}

// Validate is called by the parser, so its errors are wrong usage.
func (c *serveCommand) Validate() error {
	if c.Addr == "" {
		if c.Addr = ":7350"; len(c.TLS.Domain) > 0 {
			c.Addr = fmt.Sprintf(":%d", httpsPort)
		}
	}
	if _, err := proxy.Parse(c.TrustedProxies); err != nil {
		return fmt.Errorf("--trusted-proxies: %w", err)
	}
	if err := c.Admin.check(); err != nil {
		return err
	}
	if c.PlayersPerAddress < 1 || c.PlayersPerAddress > limits.MaxPlayers {
		return fmt.Errorf("--players-per-address is %d; it must be from 1 to %d", c.PlayersPerAddress, limits.MaxPlayers)
	}
	if c.MaxRooms < 1 {
		return fmt.Errorf("--max-rooms is %d; it must be 1 or more", c.MaxRooms)
	}
	for i, text := range c.Origins {
		var err error
		if c.Origins[i], err = origin.Parse(strings.TrimSuffix(strings.TrimSpace(text), "/")); err != nil {
			return fmt.Errorf("--origins: %w", err)
		}
	}
	if c.WebTransportAddr != "" && c.WebTransportAddr != off {
		if err := checkAddr("--webtransport-addr", c.WebTransportAddr); err != nil {
			return fmt.Errorf("%w, or %s", err, off)
		}
	}
	return errors.Join(checkSyncFlag(c.Sync), checkAddr("--addr", c.Addr), c.TLS.check(), backendFlags(c.Backend).check(), c.SignIn.check(), c.Node.check())
}

// Run serves until it is interrupted.
func (c *serveCommand) Run(ctx context.Context, p *program) error {
	games, err := c.games(p)
	if err != nil {
		return err
	}
	game, names := games[0], strings.Join(namesOf(games), ", ")
	certificates, err := c.TLS.source()
	if err != nil {
		return err
	}
	secure := c.TLS.config(certificates)
	sites, err := p.buildPages(ctx, games)
	if err != nil {
		return err
	}
	if len(sites) > 0 {
		// The bundler's memory is more than a few hundred players need, and it holds on for a quarter of a second.
		defer time.AfterFunc(time.Second, debug.FreeOSMemory).Stop()
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := c.SignIn.apply(ctx, p); err != nil {
		return err
	}
	options := backendFlags(c.Backend).serverOptions()
	options.Origins, options.MaxRooms, options.RecordDir = c.Origins, c.MaxRooms, c.Record
	options.TrustedProxies, options.PlayersPerAddress = c.TrustedProxies, c.PlayersPerAddress
	c.WebTransportAddr = cmp.Or(c.WebTransportAddr, gapAway(c.Addr))
	options.WebTransport = offerWebTransport(c.WebTransportAddr, secure)
	operations, err := c.Admin.bind()
	if err != nil {
		return err
	}
	defer operations.close()
	options.Lobbies, options.MaxLoad = c.lobbies(games), c.Node.MaxLoad
	for _, other := range games[1:] {
		options.Games = append(options.Games, other.offer(other.code())...)
	}
	if options.Node, err = c.Node.node(p); err != nil {
		return err
	} else if options.Node != nil {
		defer func() { _ = options.Node.Directory.Close() }() // the lease has been given up
	}
	h, err := p.listen(game, game.code(), c.Addr, options, secure)
	if err != nil {
		return err
	}
	ctx, stop := h.untilDrained(ctx, c.Node.Drain)
	defer stop()
	pages := h.servePages(games, sites)
	wait := c.TLS.keep(certificates, h)
	defer wait()
	operations.serve(h)
	if options.WebTransport != nil {
		c.WebTransportAddr = options.WebTransport.WebTransportAddr()
	}
	p.log.Info("listening", "game", names, "addr", h.listener.Addr().String(), "webtransport", c.WebTransportAddr)
	return h.run(ctx, printable(fmt.Sprintf("Serving %s at %s%s", names, h.url, pages)))
}

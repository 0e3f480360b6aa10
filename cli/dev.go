package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/sametick/sametick/room"
)

const (
	// usualBots is the default, unless they would take more than half of a room.
	usualBots = 4
	maxBots   = 1000
)

type devCommand struct {
	Game    string       `arg:"" optional:"" help:"The game. The default is the first."`
	Addr    string       `default:"127.0.0.1:7350" placeholder:"HOST:PORT" help:"Where to listen, on TCP and UDP. Port 0 picks free ports. The default is 127.0.0.1:7350."`
	Bots    *int         `placeholder:"N" help:"How many bots play. The default is 4, or half the seats if that is fewer."`
	Options roomOptions  `placeholder:"JSON" help:"The options of the room that the bots open."`
	Backend backendFlags `embed:""`
	Network network      `embed:"" group:"Simulated network, in each direction:"`
}

// Validate is called by the parser, so its errors are wrong usage.
func (c *devCommand) Validate() error {
	if c.Bots != nil && (*c.Bots < 0 || *c.Bots > maxBots) {
		return fmt.Errorf("--bots is %d; it must be from 0 to %d", *c.Bots, maxBots)
	}
	return errors.Join(checkAddr(c.Addr), c.Backend.check(), c.Network.check())
}

// Run serves until it is interrupted.
func (c *devCommand) Run(ctx context.Context, p *program) error {
	game, err := p.game(cmp.Or(c.Game, p.Games[0].Name))
	if err != nil {
		return err
	}
	bots, err := c.botCount(game)
	if err != nil {
		return err
	}
	_, roomOptions, err := c.Options.parse()
	if err != nil {
		return err
	}
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	options := c.Backend.serverOptions()
	options.Network = new(c.Network.conditions())
	h, err := p.listen(game, c.Addr, options, nil)
	if err != nil {
		return err
	}
	h.routes.Handle("/dev/network", ownPagesOnly(&networkControl{server: h.server, current: c.Network}))
	h.routes.HandleFunc("GET "+overlayPath, serveOverlay)
	greeting := fmt.Sprintf("Serving %s, which has no page, at %s", game.Name, h.url)
	if game.Page == "" {
		h.servePage(nil)
	} else {
		h.servePage(newLivePage(ctx, p, game))
		greeting = fmt.Sprintf("Play %s at %s", game.Name, h.url)
	}

	var running sync.WaitGroup
	for i := range bots {
		running.Go(func() { h.keepBot(ctx, fmt.Sprintf("Bot %d", i+1), roomOptions) })
	}
	err = h.run(ctx, greeting+"\nPress Ctrl+C to stop.")
	stop()
	running.Wait()
	return err
}

// botCount also finds out whether the game takes the options that the bots will bring.
func (c *devCommand) botCount(game Game) (int, error) {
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

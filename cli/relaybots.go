package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/sametick/sametick/relay"
)

const (
	// maxRelayBots is half of the largest lobby.
	maxRelayBots    = 32
	leastLobbySeats = 10
	longestBotStep  = 100 * time.Millisecond
)

// RelayBot is one of the players that dev adds to a relay game.
type RelayBot struct {
	// Options are its peer's. Without a Name it is given one.
	Options relay.Options
	// Step plays for some seconds, about 60 times a second, and publishes its state.
	// After an error the bot leaves, and a new one joins.
	Step func(peer *relay.Peer, seconds float64) error
}

func (c *devCommand) relayBotCount(game Game) (int, error) {
	switch {
	case c.Options != "" || c.Sync != "":
		return 0, usagef("%s is a relay game, which has no rooms; leave --options and --sync out", game.Name)
	case c.Bots == nil:
		return usualBots, nil
	case *c.Bots > maxRelayBots:
		return 0, usagef("--bots is %d; a relay game takes from 0 to %d", *c.Bots, maxRelayBots)
	}
	return *c.Bots, nil
}

func botName(i int) string { return fmt.Sprintf("Bot %d", i+1) }

// botLobby is the one that a relay game's own bots share.
type botLobby struct {
	provider relay.Provider
	capacity int

	mu   sync.Mutex
	code string
}

// enter joins the lobby, or makes it if there is none.
func (l *botLobby) enter(ctx context.Context, peer *relay.Peer) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.code != "" {
		err := peer.Join(ctx, l.provider, l.code)
		if refusal, ok := errors.AsType[*relay.Error](err); !ok || refusal.Code != "unknown_lobby" {
			return err
		}
	}
	err := peer.Create(ctx, l.provider, relay.LobbyOptions{Name: "Bots", MaxPlayers: l.capacity, ServerHosts: true})
	l.code = peer.Lobby().Code
	return err
}

// keepRelayBots plays a relay game's own bots, or else echoes, until the context ends.
func (h *host) keepRelayBots(ctx context.Context, count int) {
	if h.game.RelayBot == nil {
		h.keepEchoes(ctx, count)
		return
	}
	shared := &botLobby{provider: relay.Server{URLs: []string{h.url}}, capacity: max(leastLobbySeats, 2*count)}
	var playing sync.WaitGroup
	for i := range count {
		playing.Go(func() {
			for ctx.Err() == nil {
				if err := h.playRelayBot(ctx, shared, i); ctx.Err() == nil {
					h.log.Warn("a bot has no seat, and will ask again", "bot", botName(i), "in", maxRejoinDelay, "error", err)
				}
				pause(ctx, maxRejoinDelay)
			}
		})
	}
	playing.Wait()
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// playRelayBot returns why the bot stopped.
func (h *host) playRelayBot(ctx context.Context, shared *botLobby, i int) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the game's RelayBot panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	bot := h.game.RelayBot(i)
	bot.Options.Name = cmp.Or(bot.Options.Name, botName(i))
	peer, err := relay.New(bot.Options)
	if err != nil {
		return err
	}
	defer peer.Leave()
	err = shared.enter(ctx, peer)
	frames := time.NewTicker(time.Second / screenHz)
	defer frames.Stop()
	for last := time.Now(); err == nil && ctx.Err() == nil; {
		<-frames.C
		now := time.Now()
		err, last = cmp.Or(peer.Err(), bot.Step(peer, min(now.Sub(last), longestBotStep).Seconds())), now
	}
	return err
}

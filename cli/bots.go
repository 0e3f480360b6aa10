package cli

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"github.com/sametick/sametick/cli/internal/crowd"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/workload"
)

const (
	screenHz = crowd.ScreenHz
	// rejoinDelay is a bot's rest between one seat and the next. It doubles with each refusal in a row.
	rejoinDelay    = time.Second
	maxRejoinDelay = 8 * time.Second
)

// keepBot keeps a bot seated, as a real client, until the context ends.
func (h *host) keepBot(ctx context.Context, name string, roomOptions any) {
	newBot := h.game.Bot
	if newBot == nil {
		newBot = workload.NewBot
	}
	options := client.Options{URLs: []string{h.url}, Name: name, Options: roomOptions}
	h.game.seatBot(&options)
	for rest := time.Duration(0); ctx.Err() == nil; {
		session, err := client.Connect(ctx, options)
		if rest = min(max(2*rest, rejoinDelay), maxRejoinDelay); err == nil {
			rest, err = rejoinDelay, play(ctx, session, newBot())
		}
		if ctx.Err() == nil {
			h.log.Warn("a bot has no seat, and will ask again", "bot", name, "in", rest, "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(rest):
		}
	}
}

// play returns why the session closed, or nil if the context ended first.
func play(ctx context.Context, session *client.Session, bot client.Bot) (err error) {
	defer session.Leave()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the game's Bot panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	frames := time.NewTicker(crowd.FramePeriod(session))
	defer frames.Stop()
	for session.Status() != client.Closed {
		bot(session, rand.Float64)
		session.Frame()
		select {
		case <-ctx.Done():
			return nil
		case <-frames.C:
		}
	}
	return session.Err()
}

package relay

import (
	"log/slog"
	"math"
	"time"
)

// Stats are a peer's figures in its present lobby or direct game. The counts run on from
// host to host. As a value of slog they are one group, to log each second.
type Stats struct {
	Players int // this one included
	// Epoch counts the lobby's hosts.
	Epoch int
	// Forwarded is how many of its links go by way of the server, to or from a player who hosts.
	Forwarded int
	// Up and Down are kilobytes a second over the last whole second, without the transport's own.
	Up, Down float64

	// The worst of its links, now. A guest has only the one to its host.
	Ping time.Duration
	// Loss is the recent share of packets lost. A revision that a host skipped is not loss.
	Loss float64
	// QueueTime is how long the last state waited for the budgets, and would now wait in the transport.
	QueueTime time.Duration

	BytesUp, BytesDown int64
	// SendErrors are packets for which there was no connection, or which it could not send.
	SendErrors int
	// Drops are states that a newer one replaced while they waited.
	Drops int
	// Stale are states that came after a newer one, twice, or from a member who had left.
	Stale            int
	MissingBaselines int
	// Invalid are packets and messages that were cut off, malformed or out of range.
	Invalid int
	// Spoofed are packets that a guest sent as another player.
	Spoofed int
	// Refused are this player's own states that Publish did not take.
	Refused int
	// Foreign are packets of an earlier host, or of a link that has ended.
	Foreign int
	// Unread are messages that were dropped because 16,384 events were waiting for the game.
	Unread int
}

// Stats returns the figures so far.
func (p *Peer) Stats() Stats {
	return read(p, func(s *stay, now time.Duration) Stats {
		c, forwarded := s.session.Stats(now)
		stats := Stats{Players: c.Members, Epoch: s.whileOnline(now, s.session.Epoch()), Forwarded: s.whileOnline(now, forwarded),
			Ping: c.Ping, Loss: c.Loss, QueueTime: c.QueueTime, BytesUp: c.BytesUp, BytesDown: c.BytesDown,
			SendErrors: c.SendErrors, Drops: c.Drops, Stale: c.Stale, MissingBaselines: c.MissingBaselines,
			Invalid: c.Invalid, Spoofed: c.Spoofed, Refused: c.Refused, Foreign: c.Foreign, Unread: p.unread}
		if stats.Epoch != 0 {
			stats.Up, stats.Down = s.samples[1].Rates(s.samples[0])
		}
		return stats
	})
}

// sample keeps the figures of the last two whole seconds.
func (s *stay) sample(now time.Duration) {
	if now-s.samples[1].At >= time.Second {
		s.samples[0] = s.samples[1]
		s.samples[1], _ = s.session.Stats(now)
	}
}

// LogValue implements slog.LogValuer.
func (s Stats) LogValue() slog.Value {
	rounded := func(key string, v float64) slog.Attr { return slog.Float64(key, math.Round(100*v)/100) }
	return slog.GroupValue(slog.Int("players", s.Players), slog.Int("epoch", s.Epoch), slog.Int("forwarded", s.Forwarded),
		rounded("upKBps", s.Up), rounded("downKBps", s.Down), rounded("pingMs", 1000*s.Ping.Seconds()),
		rounded("lossPercent", 100*s.Loss), rounded("queueMs", 1000*s.QueueTime.Seconds()),
		slog.Int("sendErrors", s.SendErrors), slog.Int("drops", s.Drops), slog.Int("stale", s.Stale),
		slog.Int("missingBaselines", s.MissingBaselines), slog.Int("invalid", s.Invalid), slog.Int("spoofed", s.Spoofed),
		slog.Int("refused", s.Refused), slog.Int("foreign", s.Foreign), slog.Int("unread", s.Unread))
}

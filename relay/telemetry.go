package relay

import (
	"log/slog"
	"math"
	"time"
)

// Telemetry is what a peer has measured and counted in its present lobby or direct game.
// The counts run on from host to host. As a value of slog it is one group, to log each second.
type Telemetry struct {
	// Players counts this one too.
	Players int
	// RoundTrip, Loss and QueueTime are the worst of its links, now. A guest has only the one to its host.
	RoundTrip time.Duration
	// Loss is the recent share of packets lost, from 0 to 1. A revision that a host skipped is not loss.
	Loss float64
	// QueueTime is how long the last state waited for the budgets, and would now wait in the transport.
	QueueTime time.Duration
	// BytesUp and BytesDown are those of the relay's packets, without the transport's own.
	BytesUp, BytesDown     int64
	PacketsUp, PacketsDown int64
	// SendErrors are packets for which there was no connection, or which it could not send.
	SendErrors int
	// Drops are states that a newer one replaced while they waited.
	Drops int
	// Stale are states that came after a newer one, twice, or from a player who had left.
	Stale int
	// MissingBaselines are deltas against a revision that was not held.
	MissingBaselines int
	// BadPackets are packets and messages that were cut off, malformed or out of range.
	BadPackets int
	// Spoofed are packets that a guest sent as another player.
	Spoofed int
	// Refused are this player's own states that Publish did not take.
	Refused int
	// Foreign are packets of an earlier host, or of a link that has ended.
	Foreign int
	// UpKBps and DownKBps are kilobytes a second, over the last whole second.
	UpKBps, DownKBps float64
	// Epoch counts the lobby's hosts.
	Epoch int
	// Forwarded is how many of its links go by way of the server, to or from a player who hosts.
	Forwarded int
	// Reconnects are the times that it has connected anew to the provider, or to a direct game's host.
	Reconnects int
	// Unread are messages that were dropped because 16,384 events were waiting for the game.
	Unread int
}

// Telemetry is what has been measured and counted so far.
func (p *Peer) Telemetry() Telemetry {
	return read(p, func(s *stay, _ time.Duration) Telemetry {
		t := Telemetry(s.session.Stats())
		t.Unread = s.unread
		return t
	})
}

// LogValue implements slog.LogValuer.
func (t Telemetry) LogValue() slog.Value {
	rounded := func(key string, v float64) slog.Attr { return slog.Float64(key, math.Round(1000*v)/1000) }
	return slog.GroupValue(slog.Int("players", t.Players), slog.Int("epoch", t.Epoch), slog.Int("forwarded", t.Forwarded),
		rounded("upKBps", t.UpKBps), rounded("downKBps", t.DownKBps), rounded("roundTripMs", 1000*t.RoundTrip.Seconds()),
		rounded("loss", t.Loss), rounded("queueTimeMs", 1000*t.QueueTime.Seconds()), slog.Int("reconnects", t.Reconnects),
		slog.Int("sendErrors", t.SendErrors), slog.Int("drops", t.Drops), slog.Int("stale", t.Stale),
		slog.Int("missingBaselines", t.MissingBaselines), slog.Int("badPackets", t.BadPackets), slog.Int("spoofed", t.Spoofed),
		slog.Int("refused", t.Refused), slog.Int("foreign", t.Foreign), slog.Int("unread", t.Unread))
}

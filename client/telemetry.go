package client

import "time"

// Telemetry is what a session has measured, and counted since it began.
type Telemetry struct {
	// Transport is that of the latest connection. It is empty offline.
	Transport Transport
	// RoundTrip includes the wait for the server's tick. Jitter is the 99th
	// percentile of a state's lateness, and ViewDelay how far behind others are drawn.
	RoundTrip, Jitter, ViewDelay time.Duration
	// Loss is the recent share of packets that did not reach the server, from 0 to 1.
	Loss float64
	// BytesDown and BytesUp are what the sockets carried, above TCP or UDP.
	BytesDown, BytesUp int64
	// InputsApplied are those of InputsSent that the server has dealt with.
	InputsSent, InputsApplied int
	// States are the ticks of which a state has arrived. Events are the game's.
	States, Events int
	// FramesStarved are those of Frames that had no state to draw toward.
	Frames, FramesStarved int
	// Corrections are the times that the own body was predicted wrongly. Snaps are
	// the times that it jumped, for a large error or a new epoch.
	Corrections, Snaps   int
	ProjectilesPredicted int
	ProjectilesConfirmed int
	ProjectilesRejected  int
	// LastProjectileLead is how much later than predicted the server launched the last own shot.
	LastProjectileLead     time.Duration
	Reconnects, BadPackets int
	// The rest are for rollback. There, States are frames, and FramesStarved are those that
	// the prediction window held back. TicksAhead is how far the last frame predicted.
	Rollbacks, TicksAhead int
	// Snapshots counts those loaded, the first too. Mismatches of them were for a wrong hash.
	Snapshots, Mismatches int
}

// Telemetry is what has been measured and counted so far.
func (s *Session) Telemetry() Telemetry {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := &s.core.Telemetry
	t := Telemetry{
		Transport: s.transport, RoundTrip: c.RoundTrip, Jitter: c.Jitter, ViewDelay: c.ViewDelay, Loss: c.Loss,
		BytesDown: c.BytesDown, BytesUp: c.BytesUp, InputsSent: c.InputsSent, InputsApplied: c.InputsApplied,
		States: c.States, Events: c.Events, Frames: c.Frames, FramesStarved: c.FramesStarved,
		Corrections: c.Corrections, Snaps: c.Snaps, LastProjectileLead: c.LastProjectileLead,
		ProjectilesPredicted: c.ProjectilesPredicted, ProjectilesConfirmed: c.ProjectilesConfirmed, ProjectilesRejected: c.ProjectilesRejected,
		Reconnects: c.Reconnects, BadPackets: c.BadPackets,
		Rollbacks: c.Rollbacks, TicksAhead: c.TicksAhead, Snapshots: c.Snapshots, Mismatches: c.Mismatches,
	}
	if s.network != nil {
		t.BytesDown, t.BytesUp = s.network.traffic()
	}
	return t
}

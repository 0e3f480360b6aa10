package bot

import (
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
)

// session is a client's as the sandbox takes it, with the SDK's names for its data.
type session struct{ *client.Session }

func (s session) SetInput(in client.Input) { s.Input = in }

func (s session) Listen(eventType string, atView bool, listener func(data room.Data, id string, tick int)) (stop func()) {
	on := s.On
	if atView {
		on = s.OnView
	}
	return on(eventType, func(e client.Event) { listener(e.Data, e.ID(), e.Tick) })
}

func (s session) Roster() any {
	players := []map[string]any{}
	for _, p := range s.Players() {
		players = append(players, map[string]any{"id": p.ID, "seat": p.Seat, "name": p.Name, "guest": p.Guest, "away": p.Away, "team": p.Team})
	}
	return players
}

func (s session) Measures() any {
	t := s.Telemetry()
	ms := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	return map[string]any{
		"transport": string(t.Transport), "roundTripMs": ms(t.RoundTrip), "jitterMs": ms(t.Jitter), "viewDelayMs": ms(t.ViewDelay), "loss": t.Loss,
		"bytesDown": t.BytesDown, "bytesUp": t.BytesUp, "inputsSent": t.InputsSent, "inputsApplied": t.InputsApplied,
		"states": t.States, "events": t.Events, "frames": t.Frames, "framesStarved": t.FramesStarved,
		"corrections": t.Corrections, "snaps": t.Snaps, "projectilesPredicted": t.ProjectilesPredicted,
		"projectilesConfirmed": t.ProjectilesConfirmed, "projectilesRejected": t.ProjectilesRejected,
		"lastProjectileLeadMs": ms(t.LastProjectileLead), "reconnects": t.Reconnects, "badPackets": t.BadPackets,
		"rollbacks": t.Rollbacks, "ticksAhead": t.TicksAhead, "snapshots": t.Snapshots, "mismatches": t.Mismatches,
	}
}

package roomtest_test

import (
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/roomtest"
	"github.com/sametick/sametick/server"
)

func TestDiagnosticsAccountForAStalledClientsInputs(t *testing.T) {
	p := start(t, field(), roomtest.Options{Network: steady(50 * ms)})
	c, sent := p.Join("ann"), 0
	p.countCommands(&sent, 2*second, c)
	stall := func(during func()) (server.Diagnostics, server.Diagnostics) {
		before := p.Diagnostics(c.ID())
		during()
		p.Run(3 * second)
		return before, p.Diagnostics(c.ID())
	}
	// Of a second's 30 ticks, the first 7 are waited out.
	before, after := stall(func() {
		c.Hidden = true
		p.Run(second)
		c.Hidden = false
	})
	if neutral := after.InputsNeutral - before.InputsNeutral; neutral < 21 || neutral > 25 || after.InputsShed != 0 {
		t.Errorf("a second without frames took %+v to %+v", before, after)
	}
	before, after = stall(func() { c.Cut(second) })
	if neutral := after.InputsNeutral - before.InputsNeutral; neutral < 21 || neutral > 27 || after.InputsShed < 20 || after.InputsShed > 30 {
		t.Errorf("a second without a network took %+v to %+v", before, after)
	}
	c.Hidden = true
	p.Run(second)
	got := p.Diagnostics(c.ID())
	if got.InputsApplied+got.InputsShed != c.Telemetry().InputsSent || got.InputsApplied+got.InputsNeutral != len(p.inputs[c.ID()]) ||
		got.CommandsRun != sent || got.InputsRefused+got.CommandsRefused+got.CommandsShed != 0 {
		t.Errorf("the client sent %d inputs and %d commands, and the game had %d inputs: %+v", c.Telemetry().InputsSent, sent, len(p.inputs[c.ID()]), got)
	}
}

func TestAFloodOfCommandsIsShedCountedAndAnswered(t *testing.T) {
	config := field()
	config.ReconnectSeconds = 3600
	p := start(t, config, roomtest.Options{Network: steady(50 * ms)})
	p.onCommand = launchOnCast
	c, told := p.Join("ann"), 0
	c.On("$refused", func(e client.Event) {
		var news struct{ Message string }
		if e.Data.Decode(&news) == nil && news.Message != "" {
			told++
		}
	})
	// What was sent at the allowed rate through a long outage arrives all at once.
	const sent = 5000
	c.Disconnect(sent * 20 * ms)
	for range sent {
		if err := c.Send("chat", nil); err != nil {
			t.Fatal(err)
		}
		p.Run(20 * ms)
	}
	p.Run(80 * second)
	if got := p.Diagnostics(c.ID()); got.CommandsRun < 4096 || got.CommandsShed == 0 || got.CommandsRun+got.CommandsShed != sent || told == 0 || len(p.left) > 0 {
		t.Fatalf("told %d times, with %+v and %v", told, got, c.Err())
	}
	p.wantOneSmoothBolt(c, p.cast(c, 1), second)
	wantShots(t, c, 1, 0)
}

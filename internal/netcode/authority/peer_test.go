package authority

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

func TestBadPacketsAreDroppedAndCountedAndAReplayDoesNothing(t *testing.T) {
	r := newRig(t, &gallery{})
	r.tick()
	payload := r.input(preset.Input{MoveX: 1, Yaw: 2}, room.View{})
	r.peer.Receive(r.now, []byte{1, 2})
	r.peer.Receive(r.now, []byte("GET / HTTP/1.1"))
	r.sendSync(payload[:len(payload)-2])
	r.sendSync(append(payload[:len(payload):len(payload)], 0, 0))
	if got := r.tick().Inputs; len(got) != 0 || r.host.BadPackets != 4 {
		t.Fatalf("%d were counted, and the frame has %+v", r.host.BadPackets, got)
	}
	r.sendSync(payload)
	r.sendSync(payload)
	if got := len(r.tick().Inputs) + len(r.tick().Inputs); got != 1 {
		t.Fatalf("the input ran %d times", got)
	}
}

func TestACommandWaitsForItsInput(t *testing.T) {
	r := newRig(t, &gallery{})
	r.sendMessage(command(1, room.View{}, "buy", nil))
	for range tickHz {
		if len(r.tick().Commands) > 0 {
			t.Fatal("it ran before its input")
		}
	}
	r.sendSync(r.input(preset.Input{}, room.View{}))
	if turn := r.tick(); len(turn.Inputs) != 1 || len(turn.Commands) != 1 {
		t.Fatalf("the turn is %+v", turn)
	}
}

func TestCommandsThatComeTooFastRunAtTheirRate(t *testing.T) {
	// A second's worth runs at once, and another in the second that follows.
	for size, want := range map[int]int{0: 2 * 60, 1000: 2 * 8} {
		r, ran := newRig(t, &gallery{}), 0
		for range 200 {
			r.link.Queue(command(0, room.View{}, "say", strings.Repeat("x", size)))
		}
		r.sendMessage(command(0, room.View{}, "say", nil))
		for range tickHz + 1 {
			ran += len(r.tick().Commands)
		}
		if ran > want || ran < want-1 {
			t.Errorf("%d commands of %d bytes ran; want %d", ran, size, want)
		}
	}
}

// flood sends a message so many times, and returns how many commands ran in the twenty seconds after.
func (r *rig) flood(message []byte, times int) (ran int) {
	for range times {
		r.link.Queue(message)
	}
	for range 20 * tickHz {
		for r.link.Due(r.now) {
			r.sendSync(nil)
		}
		ran += len(r.tick().Commands)
	}
	return ran
}

func TestCommandsPastALimitAreDroppedCountedAndAnsweredAndTheSeatStays(t *testing.T) {
	const later = 1 // an input
	for name, test := range map[string]struct {
		message              []byte
		times, refused, shed int
	}{
		"empty":             {nil, 1, 1, 0},
		"of no known kind":  {[]byte{99}, 1, 1, 0},
		"cut short":         {[]byte{messageCommand}, 1, 1, 0},
		"over 4 KiB":        {command(0, room.View{}, "a", strings.Repeat("x", 4097)), 1, 1, 0},
		"not finite":        {command(0, room.View{}, "a", math.Inf(1)), 1, 1, 0},
		"the engine's name": {command(0, room.View{}, "$a", nil), 50, 50, 0},
		"many that wait":    {command(later, room.View{}, "a", nil), 5000, 0, 5000 - 4096},
		// The 131st takes what waits past 512 KiB.
		"long that wait": {command(later, room.View{}, "a", strings.Repeat("x", 4000)), 150, 0, 150 - 131},
	} {
		r := newRig(t, &gallery{})
		r.tick()
		ran, got := r.flood(test.message, test.times), r.peer.Counts
		if ran > 0 || got.CommandsRun > 0 || got.CommandsRefused != test.refused || got.CommandsShed != test.shed {
			t.Errorf("%s: %d ran, and the counts are %+v", name, ran, got)
		}
		if len(r.refusals) == 0 {
			t.Errorf("%s: the client was not told", name)
		}
		for i := 1; i < len(r.refusals); i++ {
			if r.refusals[i]-r.refusals[i-1] < tickHz {
				t.Errorf("%s: the client was told twice in a second, at the ticks %v", name, r.refusals)
			}
		}
		r.sendSync(r.input(preset.Input{}, room.View{}))
		if ending, gone, _ := r.peer.Ended(); gone || r.flood(command(0, room.View{}, "b", nil), 1) == 0 {
			t.Errorf("%s: no command runs after it, and the seat has %+v", name, ending)
		}
	}
}

func TestAMessageTooLongForTheLinkCostsTheSeat(t *testing.T) {
	r := newRig(t, &gallery{})
	ran := r.flood(make([]byte, 100_000), 1)
	if ending, gone, _ := r.peer.Ended(); ran > 0 || !gone || ending.Code != netcode.CodeProtocol {
		t.Errorf("%d ran, and the seat has %+v", ran, ending)
	}
}

func TestAClientThatAcknowledgesNothingHoldsBoundedMemory(t *testing.T) {
	r := newRig(t, &gallery{Churn: 50})
	r.deaf = true
	held := func(ticks int) int {
		for range ticks {
			r.sendSync(r.input(preset.Input{MoveX: 1}, room.View{}))
			r.sendSync(r.input(preset.Input{}, room.View{}))
			r.tick()
		}
		return len(r.peer.feed.tracks)
	}
	// The room has about 50 entities at a time, and has made 30,000 by the first count.
	if early, late := held(20*tickHz), held(20*tickHz); late > early || late > 5000 {
		t.Fatalf("it held %d handles, and then %d", early, late)
	}
	r.deaf = false
	held(5 * tickHz)
	if f := r.peer.feed; f.parting > 2*50 || f.packets.Len() > 4 {
		t.Fatalf("once it answers, %d removals and %d packets still wait", f.parting, f.packets.Len())
	}
}

func TestNoEventFollowsOneThatAFullBacklogLeftOut(t *testing.T) {
	r := newRig(t, &gallery{})
	r.tick()
	for r.peer.Link.Backlog() <= 1<<20 {
		r.peer.tell(make([]byte, 1000))
	}
	r.peer.tell([]byte("left out"))
	for r.peer.Link.Backlog() > 1<<20 {
		r.now += period
		r.host.Flush(r.now)
		for _, packet := range r.down.take() {
			_ = r.link.Receive(r.now, packet)
		}
		r.sendSync(nil)
	}
	before := r.peer.Link.Backlog()
	if r.peer.tell([]byte("later")); r.peer.Link.Backlog() != before {
		t.Fatal("a later event was queued")
	}
}

func TestTheShotOfADroppedCommandIsRejectedWithTheNextVerdict(t *testing.T) {
	d := newDuet(t)
	d.client.Link.Queue([]byte{messageCommand})
	d.client.commands++
	d.client.predict(room.Launch{Kind: "bolt"}, backstage.Shot{Player: "p1", Command: true, Number: d.client.commands})
	shot := d.client.shots[len(d.client.shots)-1]
	if d.play(3); shot.judgedAt == 0 || slices.Contains(d.client.shots, shot) {
		t.Fatalf("the client still has %+v", shot)
	}
}

func TestALaunchKeepsItsPredictedIDAfterADroppedCommand(t *testing.T) {
	d := newDuet(t)
	d.client.Link.Queue([]byte{messageCommand})
	d.client.commands++
	d.play(2)
	want := backstage.Shot{Player: "p1", Command: true, Number: d.client.commands}.ID()
	d.play(1)
	if !slices.ContainsFunc(d.room.Entities(), func(e room.EntityState) bool { return e.ID == want }) || d.peer.Counts.CommandsRefused != 1 {
		t.Fatalf("the client predicted %s; the counts are %+v", want, d.peer.Counts)
	}
}

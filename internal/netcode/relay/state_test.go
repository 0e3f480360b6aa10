package relay

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestRatesFollowDistanceAndIdleness(t *testing.T) {
	k := newPark(t, Config{})
	k.promote(k.add(k.config, Profile{})).at[2] = -500 // the host's own place does not matter
	viewer := k.join("viewer")
	cases := []struct {
		name                 string
		z, speed             float64
		bodies, anchors      float64
		boardNear, boardGone bool
	}{
		{"near", 29, 1, 20, 10, false, false}, {"middle", 31, 1, 10, 4, false, false}, {"far", 101, 1, 2, 1, false, false},
		{"near and idle", 1, 0, 20, 1, false, false}, {"middle and idle", 50, 0, 1, 1, false, false},
		{"far with a board near", 200, 1, 20, 10, true, false}, {"far with a disabled board near", 200, 1, 2, 1, true, true},
	}
	var owners []*player
	for _, c := range cases {
		p := k.join(c.name)
		if p.at[2], p.speed = c.z, c.speed; c.boardNear {
			p.adjust = func(s *State) { s.Bodies[2].Position[2], s.Bodies[2].Disabled = 3, c.boardGone }
		}
		owners = append(owners, p)
	}
	k.run(3 * time.Second)
	rate := k.rates(viewer)
	for i, c := range cases {
		bodies, anchors := rate(owners[i])
		k.near(c.name+": bodies", bodies, c.bodies, 0.21)
		k.near(c.name+": anchors", anchors, c.anchors, 0.21)
	}
	bodies, anchors := k.rates(k.hosting)(owners[4])
	k.near("an idle guest's uploads", bodies+anchors, 30, 0.21)
	if s := viewer.Stats(); s.Loss != 0 || s.Stale != 0 || s.RoundTrip != 40*time.Millisecond {
		t.Errorf("skipped revisions left %+v", s)
	}
}

// thrash makes a player's state as costly as it can be.
func thrash(p *player, reach float64) {
	random := rand.New(rand.NewPCG(1, uint64(p.Seat().ID)))
	draw := func(v []float64) {
		for i := range v {
			v[i] = (2*random.Float64() - 1) * reach
		}
	}
	p.adjust = func(s *State) {
		for i := range s.Bodies {
			b := &s.Bodies[i]
			draw(b.Position[:])
			draw(b.Rotation[:])
			draw(b.Velocity[:])
			draw(b.Spin[:])
		}
		for i := range s.Anchors {
			draw(s.Anchors[i].Position[:])
			draw(s.Anchors[i].Rotation[:])
		}
	}
}

func TestATightBudgetIsKeptAndSharedWithBodiesFirst(t *testing.T) {
	for _, config := range []Config{{HostRate: 20_000}, {LinkRate: 5_000}} {
		config.Layout = Layout{Bodies: 10, Anchors: 10}
		k := newPark(t, config)
		for range 4 {
			thrash(k.join("p"), 1)
		}
		k.run(2 * time.Second)
		for _, viewer := range k.players {
			before := k.host.Stats()
			rate := k.rates(viewer)
			after := k.host.Stats()
			up, _ := after.Rates(before, 5*time.Second)
			if k.near("the host's upload", up, 20, 0.6); after.Drops == before.Drops || after.QueueTime == 0 {
				t.Errorf("the pressure does not show in %+v", after)
			}
			for _, owner := range k.players {
				if owner != viewer {
					bodies, anchors := rate(owner)
					k.near("bodies", bodies, 8, 2)
					k.near("anchors", anchors, 1, 0.5)
				}
			}
		}
	}
}

func TestAQueueInTheTransportHoldsStateBackAndOnlyTheNewestFollows(t *testing.T) {
	k := newPark(t, Config{})
	ann, bo := k.join("ann"), k.join("bo")
	ann.down.backlog = time.Second
	k.run(100 * time.Millisecond)
	if bodies, _ := k.rates(ann)(bo); bodies != 0 || k.host.Stats().QueueTime < time.Second {
		t.Errorf("%v revisions a second went into a full pipe", bodies)
	}
	ann.down.backlog = 0
	k.run(30 * time.Millisecond)
	if k.near("bo", k.sees(ann, bo).Root.Position[0], bo.x(k.now), 0.2); ann.decoded[[2]int{2, 0}] != 1 {
		t.Errorf("ann decoded %v", ann.decoded)
	}
	k.clean()
}

func TestTheLargestLayoutArrivesWholeAtItsCostliest(t *testing.T) {
	k := newPark(t, Config{Layout: Layout{Bodies: 128, Anchors: 128}})
	for _, group := range k.host.groups {
		const header = 1 + 13 + generationBits + 5 + 33 + backBits + 2*48 + 1
		if bits := header + group.MaxBits(); bits > 8*maxPayload {
			t.Errorf("%+v may take %d bits", group, bits)
		}
	}
	ann, bo := k.join("ann"), k.join("bo")
	k.conditions = rough
	thrash(bo, 60_000)
	k.run(2 * time.Second)
	bo.adjust = func(s *State) { s.Bodies[127].Position, s.Anchors[127].Position = Vec{-1e6}, Vec{1e6} }
	k.run(2 * time.Second)
	if s := k.sees(ann, bo); s.Bodies[127].Position != (Vec{-1e6}) || s.Anchors[127].Position != (Vec{1e6}) {
		t.Errorf("the last body is %v, and the last anchor %v", s.Bodies[127], s.Anchors[127])
	}
	k.clean()
}

func TestAnActorIsDrawn100msBackAndPredictedFor50AtMost(t *testing.T) {
	k := newPark(t, Config{})
	ann, bo := k.join("ann"), k.join("bo")
	k.run(2 * time.Second)
	var s State
	for range 20 {
		k.run(beat)
		at, _ := ann.Sample(k.clock(ann), bo.Seat().ID, &s)
		k.near("the root, two hops of 20 ms away", s.Root.Position[0], bo.x(k.now-140*time.Millisecond), 0.002)
		k.near("a body, at the time that was given", s.Bodies[1].Position[0], bo.x(at-ann.skew), 0.002)
	}
	bo.at[0], bo.state.Jumps = 20, 1
	for range 50 {
		k.run(beat)
		if x := k.sees(ann, bo).Bodies[0].Position[0]; x > 4 && x < 20 {
			t.Fatalf("a teleport slid through %v", x)
		}
	}
	bo.crashed = true
	k.run(time.Second)
	last := bo.x(bo.born - bo.skew + time.Duration(bo.own.streams[0].latest().stamp)*time.Millisecond)
	k.near("a silent body", k.sees(ann, bo).Bodies[0].Position[0], last+0.05, 0.002)
	k.near("a silent root", k.sees(ann, bo).Root.Position[0], last+0.05, 0.002)
}

func TestOnlyBodiesThatMayTouchAreProxies(t *testing.T) {
	k := newPark(t, Config{})
	ann := k.join("ann")
	var last *player
	for i := range 9 {
		last = k.join("other")
		last.at[2] = 0.9 + 6*float64(8-i)
	}
	last.state.Flags = 5
	last.adjust = func(s *State) { s.Bodies[0].Disabled, s.Bodies[1].Position[2] = true, 1.1 }
	k.run(time.Second)
	got := ann.Proxies(k.clock(ann), ann.state.Bodies, nil)
	if len(got) != 1 || got[0].ID != 10 || got[0].Index != 2 || got[0].Key != 29 || got[0].Flags != 5 {
		t.Fatalf("the proxies are %+v", got)
	}
	k.near("the proxy", got[0].Position[0], last.x(k.now)-0.02, 0.022)
	last.crashed, ann.speed, ann.at[0] = true, 0, ann.x(k.now)
	if k.run(400 * time.Millisecond); len(ann.Proxies(k.clock(ann), ann.state.Bodies, nil)) != 1 {
		t.Error("a short silence removed the proxy")
	}
	if k.run(200 * time.Millisecond); len(ann.Proxies(k.clock(ann), ann.state.Bodies, nil)) != 0 {
		t.Error("a stale body is still solid")
	}
}

func crowd(t testing.TB) *park {
	k := newPark(t, Config{Layout: Layout{Bodies: 33, Anchors: 30}})
	for range 10 {
		k.join("p").Observe(nil)
	}
	k.run(6 * time.Second)
	return k
}

func TestASteadyLobbyAllocatesNothing(t *testing.T) {
	k := crowd(t)
	var s State
	var proxies []Proxy
	p := k.players[0]
	if n := testing.AllocsPerRun(20, func() {
		k.run(AnchorPeriod)
		p.Sample(k.clock(p), 2, &s)
		proxies = p.Proxies(k.clock(p), p.state.Bodies, proxies[:0])
	}); n != 0 {
		t.Errorf("%v allocations in 100 ms", n)
	}
}

func FuzzMessage(f *testing.F) {
	for kind := range kindData + 1 {
		f.Add((&message{kind: kind, protocol: Protocol, seat: Seat{1, 2}, profile: Profile{Name: "é"}, data: []byte("hi")}).encode(&new(node).lane))
	}
	f.Fuzz(func(t *testing.T, buf []byte) {
		k := newPark(t, Config{})
		ann, bo := k.join("ann"), k.join("bo")
		cy := k.join("cy")
		bo.guest.channel.link.Queue(buf)
		k.host.connOf(cy.Seat().ID).channel.link.Queue(buf)
		if k.run(200 * time.Millisecond); ann.guest.ending != nil {
			t.Errorf("another's message ended ann: %v", ann.guest.ending)
		}
	})
}

// FuzzPacket gives bytes to both ends, as a packet and as its records.
func FuzzPacket(f *testing.F) {
	seed := newPark(f, Config{})
	first, _ := seed.join("ann"), seed.join("bo")
	for range 10 {
		seed.run(beat)
		f.Add(append([]byte{}, first.up.last...))
		f.Add(append([]byte{}, first.down.last[prefixSize+5:]...))
	}
	f.Fuzz(func(t *testing.T, buf []byte) {
		k := newPark(t, Config{})
		ann, bo := k.join("ann"), k.join("bo")
		cy := k.join("cy")
		k.host.connOf(bo.Seat().ID).channel.Sync(buf)
		ann.guest.channel.Sync(buf)
		ann.up.deliver(buf)
		ann.down.deliver(buf)
		k.run(200 * time.Millisecond)
		k.sees(ann, bo)
		k.sees(cy, bo)
		if s := cy.Stats(); s.BadPackets > 0 {
			t.Errorf("the host passed something bad on: %+v", s)
		}
	})
}

func TestAWrongOrMissingBaselineIsMendedByAFullUpdate(t *testing.T) {
	k := newPark(t, Config{})
	ann, bo := k.join("ann"), k.join("bo")
	held := &ann.others[0].actor.streams[0].revisions
	for i := range held {
		held[i].words[1] += 1024 // the root's height
	}
	k.run(time.Second)
	k.near("the height, from a wrong baseline", k.sees(ann, bo).Root.Position[1], 1, 0)
	k.run(refreshPeriod)
	k.near("the height, after a refresh", k.sees(ann, bo).Root.Position[1], 0, 0)
	for i := range held {
		held[i].number = 0
	}
	k.run(4 * time.Second)
	if k.near("bo", k.sees(ann, bo).Root.Position[0], bo.x(k.now)-0.14, 0.02); ann.Stats().MissingBaselines == 0 {
		t.Error("no missing baseline was counted")
	}
}

func TestTheLastStateArrivesEvenIfItsPacketIsLost(t *testing.T) {
	k := newPark(t, Config{})
	ann, bo := k.join("ann"), k.join("bo")
	ann.down.cut, bo.at[1], bo.state.Jumps = true, 2, 1
	k.run(200 * time.Millisecond)
	bo.crashed = true
	k.run(100 * time.Millisecond)
	ann.down.cut = false
	k.run(time.Second)
	k.near("the height", k.sees(ann, bo).Root.Position[1], 2, 0)
}

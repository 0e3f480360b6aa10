package relay

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/transport/netsim"
)

var rough = netsim.Conditions{Latency: 30 * time.Millisecond, Jitter: 60 * time.Millisecond, Loss: 5, Duplicate: 2, Reorder: 2}

func TestAFullOrMismatchedLobbyGivesItsReason(t *testing.T) {
	for _, c := range []struct {
		change func(*Config)
		reason Reason
		text   string
	}{
		{func(*Config) {}, ReasonFull, "full, with 2 players"},
		{func(c *Config) { c.Game = "golf" }, ReasonGame, `"golf"`},
		{func(c *Config) { c.Map = "docks" }, ReasonMap, `"plaza", and this player on "docks"`},
		{func(c *Config) { c.Physics = "v2" }, ReasonPhysics, `"v2"`},
		{func(c *Config) { c.Layout.Bodies = 4 }, ReasonPhysics, "3 bodies"},
	} {
		k := newPark(t, Config{Capacity: 2, Map: "plaza"})
		ann := k.promote(k.add(k.config, Profile{Name: "ann"}))
		k.join("bo")
		config := k.config
		c.change(&config)
		late := k.connect(k.add(config, Profile{Name: "late"}), Seat{})
		k.run(time.Second)
		if why := k.ended(late, c.reason); !strings.Contains(why, c.text) || !late.down.closed {
			t.Errorf("the refusal is %v, want %q in it and the pipe closed", why, c.text)
		}
		k.heard(ann, "+bo")
	}
	// Kind 0, protocol 2, and then what this version cannot read.
	hello, ok := decodeMessage([]byte{0b1101, 0xff, 0xff})
	if why := new(Config).mismatch(&hello); !ok || why == nil || why.Reason != ReasonProtocol {
		t.Errorf("another protocol gives %v", why)
	}
}

func TestNamesSurviveAndUnknownLooksFallBack(t *testing.T) {
	idle := []Pose{{Position: Vec{7}}, {Position: Vec{8}}}
	k := newPark(t, Config{Outfits: []string{"plain", "red"}, Rigs: []string{"human"}, IdlePose: idle})
	ann := k.join("ann")
	odd := k.connect(k.add(k.config, Profile{"滑板 سلام 🛹 <b>\n", "../../etc/passwd", `C:\rig`}), Seat{7, 3})
	red := k.connect(k.add(k.config, Profile{"Žofie", "red", "human"}), Seat{9, 4})
	k.run(time.Second)
	want := []Member{{Seat{7, 3}, "滑板 سلام 🛹 <b>\n", "plain", "human", true}, {Seat{9, 4}, "Žofie", "red", "human", false}}
	if got := ann.Members(nil); !slices.Equal(got, want) {
		t.Errorf("the members are %+v", got)
	}
	if !slices.Equal(k.sees(ann, odd).Anchors, idle) || k.sees(ann, red).Anchors[0].Position[0] != 0.5 {
		t.Error("only the foreign rig should have the idle pose")
	}
	for _, name := range []string{"\xff", strings.Repeat("n", 65)} {
		if _, err := NewPeer(0, k.config, Profile{Name: name}, ""); err == nil {
			t.Errorf("the name %q was taken", name)
		}
	}
}

func TestASilentPlayerTimesOutAndRejoinsAsThemselvesInAnotherSlot(t *testing.T) {
	k := newPark(t, Config{})
	ann, bo := k.join("ann"), k.join("bo")
	bo.up.cut, bo.down.cut = true, true
	k.run(1600 * time.Millisecond)
	if status, _ := bo.Status(k.clock(bo)); status != Searching || k.sees(ann, bo) == nil || bo.Stats().SendErrors == 0 {
		t.Errorf("after 1.6 s the status is %d, with %+v", status, bo.Stats())
	}
	if k.run(1600 * time.Millisecond); k.sees(ann, bo) != nil {
		t.Error("a stale actor is still drawn")
	}
	k.run(7 * time.Second)
	k.ended(bo, ReasonTimeout)
	cy := k.join("cy")
	k.connect(bo, Seat{})
	if k.run(time.Second); cy.Seat() != (Seat{3, 1}) || bo.Seat() != (Seat{2, 2}) || k.sees(ann, bo) == nil {
		t.Errorf("the seats are %v and %v", cy.Seat(), bo.Seat())
	}
	k.heard(ann, "+bo", "-bo timeout", "+cy", "+bo")

	// A rejoin before the timeout is no leave.
	k.connect(bo, Seat{})
	k.run(time.Second)
	k.heard(ann)
	cy.Leave(k.clock(cy))
	k.host.Remove(k.now, bo.Seat().ID, ReasonRevoked)
	k.run(200 * time.Millisecond)
	k.ended(cy, ReasonLeft)
	k.ended(bo, ReasonRevoked)
	k.heard(ann, "-bo revoked", "-cy left")
	k.clean()
}

func TestMessagesArriveOnceAndInOrderAcrossEveryWrap(t *testing.T) {
	k := newPark(t, Config{Start: 1<<16 - 20})
	k.epoch = 254
	ann := k.promote(k.add(k.config, Profile{Name: "ann"}))
	bo, cy := k.join("bo"), k.join("cy")
	k.conditions = rough
	k.conditions.Loss = 25
	ann.events, bo.events, cy.events = nil, nil, nil
	var all, some []string
	for i := range 60 {
		text, to := fmt.Sprint(i, strings.Repeat("x", i%4*1300)), Everyone
		if all = append(all, "bo: "+text); i%2 == 0 {
			to = cy.Seat().ID
		} else {
			some = append(some, "bo: "+text)
		}
		if err := bo.Send(k.clock(bo), to, []byte(text)); err != nil {
			t.Fatal(err)
		}
		k.run(200 * time.Millisecond)
	}
	k.run(8 * time.Second)
	k.heard(cy, all...)
	k.heard(ann, some...)
	k.heard(bo)
	k.near("bo, as cy draws them", k.sees(cy, bo).Root.Position[0], bo.x(k.now)-0.25, 0.2)
	k.clean()
}

func TestTooManyMessagesAreRefusedAndAFloodEndsOnlyItsSender(t *testing.T) {
	k := newPark(t, Config{})
	ann, bo := k.join("ann"), k.join("bo")
	data := make([]byte, MaxMessage)
	if bo.Send(k.clock(bo), Everyone, append(data, 0)) == nil || bo.Send(k.clock(bo), 99, nil) == nil {
		t.Error("a message that is too long, or for nobody, was taken")
	}
	for i := range 4 {
		if err := bo.Send(k.clock(bo), Everyone, data); errors.Is(err, ErrTooFast) != (i == 3) {
			t.Errorf("message %d gives %v", i, err)
		}
	}
	for range 120 {
		bo.guest.channel.queue(&message{kind: kindData, data: data})
	}
	k.run(8 * time.Second)
	k.ended(bo, ReasonFlood)
	if last := ann.events[len(ann.events)-1]; last != "-bo flood" || !errors.Is(bo.Send(k.clock(bo), Everyone, nil), ErrNoHost) {
		t.Errorf("ann last heard %.20q", last)
	}
}

func TestCutOffSpoofedAndNonFiniteStateIsDroppedAndCounted(t *testing.T) {
	k := newPark(t, Config{})
	ann, bo, cy := k.join("ann"), k.join("bo"), k.join("cy")
	whole := slices.Clone(bo.up.last)
	for n := range whole {
		bo.up.deliver(whole[:n])
	}
	bo.at[1], bo.guest.self.Slot = 9, ann.Seat().Slot
	cy.adjust = func(s *State) { s.Bodies[2].Spin[1], s.Root.Position[1] = math.NaN(), 9 }
	k.run(time.Second)
	if s := k.host.Stats(); s.BadPackets != len(whole) || s.Spoofed < 20 || cy.Stats().Refused != 100 {
		t.Errorf("the host counted %+v, and cy %+v", s, cy.Stats())
	}
	if k.sees(cy, ann).Root.Position[1]+k.sees(cy, bo).Root.Position[1]+k.sees(ann, cy).Root.Position[1] != 0 {
		t.Error("some of it was drawn")
	}
}

func TestTenPlayersSurviveFiveHostsInARow(t *testing.T) {
	k := newPark(t, Config{})
	k.conditions, k.epoch = rough, 253
	here := []*player{k.promote(k.add(k.config, Profile{Name: "p0"}))}
	for i := 1; i < 10; i++ {
		here = append(here, k.connect(k.add(k.config, Profile{Name: fmt.Sprint("p", i)}), Seat{i + 1, i}))
	}
	k.run(2 * time.Second)
	for round := range 5 {
		old, seats := here[0], map[*player]Seat{}
		here = here[1:]
		for _, p := range here {
			seats[p], p.events = p.Seat(), nil
		}
		start, limit, want := k.now, 3*time.Second, Searching
		if old.crashed = round%2 == 0; !old.crashed {
			old.Leave(k.clock(old))
			limit, want = time.Second, Offline
		}
		// The provider names the next host once that player has noticed.
		for status := Connected; status != want; status, _ = here[0].Status(k.clock(here[0])) {
			k.run(beat)
		}
		k.promote(here[0])
		for _, p := range here[1:] {
			k.connect(p, seats[p])
		}
		old.crashed = false // it was only cut off, and goes on sending
		k.run(start + limit - k.now)
		for _, viewer := range here {
			for _, owner := range here {
				if owner != viewer {
					k.near("a survivor", k.sees(viewer, owner).Root.Position[0], owner.x(k.now)-0.25, 0.25)
				}
			}
			if viewer.Seat() != seats[viewer] || viewer.HostID() != here[0].Seat().ID {
				t.Errorf("round %d: the seat %v became %v", round, seats[viewer], viewer.Seat())
			}
			if slices.ContainsFunc(viewer.events, func(e string) bool { return e[0] == '+' }) {
				t.Errorf("round %d: a survivor was taken for a newcomer: %q", round, viewer.events)
			}
		}
		newcomer := k.connect(k.add(k.config, Profile{Name: "new"}), Seat{11 + round, old.Seat().Slot})
		k.run(Timeout + time.Second)
		old.crashed, here = true, append(here, newcomer)
		for _, p := range here {
			if s := p.Stats(); s.Players != 10 || p != newcomer && (k.sees(newcomer, p) == nil || round == 0 && s.Foreign == 0) {
				t.Fatalf("round %d: %s has %+v", round, p.profile.Name, s)
			}
		}
	}
	k.clean()
}

func TestAFormerHostIsIgnoredAndCanComeBackAsAGuest(t *testing.T) {
	k := newPark(t, Config{})
	ann := k.promote(k.add(k.config, Profile{Name: "ann"}))
	bo, cy := k.join("bo"), k.join("cy")
	stale := slices.Clone(cy.down.last)
	k.promote(bo)
	k.connect(cy, cy.Seat()).down.deliver(stale)
	if _, err := cy.Join(k.clock(cy), k.epoch-1, cy.up); err == nil || cy.Stats().Foreign != 1 {
		t.Errorf("going back gives %v, with %+v", err, cy.Stats())
	}
	k.connect(ann, ann.Seat())
	k.run(time.Second)
	k.heard(cy, "+ann", "+bo")
	k.near("the former host", k.sees(cy, ann).Root.Position[0], ann.x(k.now)-0.14, 0.02)
	k.clean()
}

func TestThoseWhoMoveOneByOneFromALiveHostHaveNotLeft(t *testing.T) {
	k := newPark(t, Config{})
	ann := k.promote(k.add(k.config, Profile{Name: "ann"}))
	bo, cy := k.join("bo"), k.join("cy")
	k.promote(bo)
	for _, p := range []*player{cy, ann} {
		k.run(500 * time.Millisecond)
		k.connect(p, p.Seat())
	}
	k.run(Timeout + time.Second)
	k.heard(ann, "+bo", "+cy")
	k.heard(bo, "+ann", "+cy")
	k.heard(cy, "+ann", "+bo")
}

func TestASlotsNewHolderIsNeverDrawnWhereTheLastOneWas(t *testing.T) {
	k := newPark(t, Config{})
	ann := k.join("ann")
	k.conditions = rough
	k.conditions.Reorder = 30
	for i := range 20 { // past the wrap of the generation
		p := k.connect(k.add(k.config, Profile{}), Seat{i + 2, 1})
		p.at[1] = float64(i)
		seen := false
		for range 120 {
			k.run(beat)
			if s := k.sees(ann, p); s != nil {
				seen = true
				k.near("their height", s.Root.Position[1], float64(i), 0)
			}
		}
		if !seen || ann.Stats().Players != 2 {
			t.Fatalf("holder %d was not seen, or not alone: %+v", i, ann.Stats())
		}
	}
	k.clean()
}

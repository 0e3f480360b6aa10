package lobbies

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay"
)

func TestTenPlayOnThroughFiveChangesOfHost(t *testing.T) {
	for _, c := range []struct {
		name           string
		graceful, wall bool
		loss           float64
		limit          time.Duration
	}{
		{"crash", false, false, 0, 3 * time.Second},
		{"crash with loss", false, false, 5, 3 * time.Second},
		{"crash, all forwarded", false, true, 5, 3 * time.Second},
		{"leave", true, false, 0, time.Second},
		{"leave, all forwarded", true, true, 0, time.Second},
	} {
		t.Run(c.name, func(t *testing.T) {
			k := newTown(t, ByPlayer, 10)
			k.conditions.Loss = c.loss
			k.crowd(10)
			for round := range 5 {
				ids := map[*player]int{}
				for _, p := range k.playing() {
					ids[p], p.walled = p.Seat().ID, c.wall
				}
				k.run(2 * time.Second)
				k.forgetEvents()
				host, at := k.hosts()[0], k.now
				if host.dead = !c.graceful; c.graceful {
					host.Leave(k.now)
				}
				// The picture runs on for up to 50 ms, so only what is later than that came through the new host.
				k.within(c.limit, "the nine see each other again", func() bool {
					return len(k.hosts()) == 1 && k.hosts()[0].Stats().Epoch == round+2 && k.seeSince(at+100*time.Millisecond)
				})
				if len(k.playing()) != 9 || c.graceful && !host.Done() {
					t.Fatalf("%d play on; the old host is done: %v", len(k.playing()), host.Done())
				}
				newcomer := k.join(fmt.Sprint("new", round))
				k.within(2*time.Second, "ten see each other", k.together)
				for _, p := range k.playing() {
					if p == newcomer {
						continue
					}
					slices.Sort(p.events)
					if len(p.events) != 2 || p.events[0] != "+"+newcomer.name || !strings.HasPrefix(p.events[1], "-"+host.name) ||
						c.graceful != strings.HasSuffix(p.events[1], " left") {
						t.Errorf("%s heard %q; want only that %s went and %s came", p.name, p.events, host.name, newcomer.name)
					}
					if stats := p.Stats(); p.Seat().ID != ids[p] || stats.Players != 10 || stats.BadPackets+stats.Spoofed+stats.MissingBaselines > 0 {
						t.Errorf("%s had the id %d and has %d, with %+v", p.name, ids[p], p.Seat().ID, stats)
					}
				}
			}
		})
	}
}

func TestAHostThatWasCutOffComesBackAsAGuest(t *testing.T) {
	for _, away := range []time.Duration{2 * time.Second, 6 * time.Second, 15 * time.Second} {
		t.Run(away.String(), func(t *testing.T) {
			k := newTown(t, ByPlayer, 5)
			k.crowd(4)
			old := k.players[0]
			old.cut = true
			k.run(away)
			if len(k.hosts()) != 2 {
				t.Fatalf("%d think that they host, want the old host and a new one", len(k.hosts()))
			}
			old.cut = false
			k.within(4*time.Second, "one host remains", func() bool { return len(k.hosts()) == 1 && k.together() })
			k.run(15 * time.Second)
			if hosts := k.hosts(); len(hosts) != 1 || hosts[0] != k.players[1] || len(k.playing()) != 4 || !k.together() {
				t.Errorf("the hosts are %v, and %d play", hosts, len(k.playing()))
			}
			if away < relay.Timeout {
				k.heard(k.players[2])
			}
			if members := k.players[2].Members(nil); len(members) != 3 {
				t.Errorf("a guest knows %v, want three", members)
			}
		})
	}
}

func TestAFormerHostsPacketsAreIgnored(t *testing.T) {
	k := newTown(t, ByPlayer, 4)
	k.crowd(3)
	old, guest := k.players[0], k.players[2]
	stale := *old.follower.guests[guest.Seat().Slot]
	old.dead = true
	k.within(3*time.Second, "the host changes", func() bool { return guest.Stats().Epoch == 2 && k.together() })
	k.run(time.Second)
	before := guest.Stats()
	buf := new(framer).encode(&frame{kind: kindPacket, envelope: stale.envelope, packet: []byte{1, 3, 0}})
	guest.follower.server.Receive(k.now, buf)
	if after := guest.Stats(); after.Foreign != before.Foreign+1 || after.PacketsDown != before.PacketsDown {
		t.Errorf("the figures went from %+v to %+v; want one more foreign packet, and none taken", before, after)
	}
	// Nor does the server pass it on.
	old.toLobby.receiver.Receive(k.now, buf)
	k.run(time.Second)
	if after := guest.Stats(); after.Foreign != before.Foreign+1 {
		t.Errorf("%d foreign packets came by the server", after.Foreign-before.Foreign-1)
	}
}

func TestTheHostAndItsHeirMayCrashTogether(t *testing.T) {
	k := newTown(t, ByPlayer, 5)
	k.crowd(5)
	k.players[0].dead, k.players[1].dead = true, true
	at := k.now
	k.within(3*time.Second, "three play on", func() bool { return k.seeSince(at + time.Second) })
	k.run(relay.Timeout)
	slices.Sort(k.players[4].events)
	k.heard(k.players[4], "-p0 timeout", "-p1 timeout")
}

func TestAGuestWhoCannotReachTheHostIsForwardedAndLosesNoMessage(t *testing.T) {
	k := newTown(t, ByPlayer, 4)
	k.crowd(3)
	host, guest := k.players[0], k.players[1]
	if host.Stats().Forwarded+guest.Stats().Forwarded != 0 {
		t.Fatal("an open network needs no forwarding")
	}
	guest.walled = true
	if err := guest.Send(k.now, relay.Everyone, []byte("hi")); err != nil {
		t.Fatal(err)
	}
	k.run(1400 * time.Millisecond)
	if host.Stats().Forwarded != 1 || guest.Stats().Forwarded != 1 || k.players[2].Stats().Forwarded != 0 || k.status(guest) != relay.Connected {
		t.Errorf("the host has %d forwarded links and the guest %d; want one each", host.Stats().Forwarded, guest.Stats().Forwarded)
	}
	k.within(time.Second, "all see each other", k.together)
	guest.walled = false
	k.within(10*time.Second, "the guest is direct again", func() bool { return host.Stats().Forwarded+guest.Stats().Forwarded == 0 })
	k.heard(k.players[2], "p1: hi")
	k.heard(guest)
}

func TestTheServersOutageDeposesNobody(t *testing.T) {
	k := newTown(t, ByPlayer, 4)
	k.crowd(4)
	k.server.cut = true
	k.run(5 * time.Second)
	if !k.together() {
		t.Error("direct links should play on")
	}
	k.server.cut = false
	k.run(15 * time.Second)
	if hosts := k.hosts(); len(hosts) != 1 || hosts[0].Stats().Epoch != 1 || k.lobby.Players() != 4 {
		t.Errorf("the hosts are %v, and the lobby has %d", hosts, k.lobby.Players())
	}
	k.heard(k.players[3])
}

func TestALobbyThatTheServerLostPlaysOnUntilItsHostGoes(t *testing.T) {
	k := newTown(t, ByPlayer, 4)
	k.crowd(3)
	k.server.cut = true
	k.run(12 * time.Second)
	k.server.cut = false
	k.run(40 * time.Second)
	if len(k.playing()) != 3 || !k.together() || k.lobby.Players() != 0 {
		t.Fatalf("%d play, and the server seats %d", len(k.playing()), k.lobby.Players())
	}
	k.players[0].Leave(k.now)
	k.run(time.Second)
	k.ended(k.players[1], "host_left")
}

func TestAGuestWhoWasCutOffGetsBackIn(t *testing.T) {
	for _, host := range []string{ByPlayer, ByServer} {
		for away, sameSeat := range map[time.Duration]bool{4 * time.Second: true, 14 * time.Second: false} {
			t.Run(fmt.Sprint(host, away), func(t *testing.T) {
				k := newTown(t, host, 3)
				k.crowd(3)
				guest := k.players[1]
				id := guest.Seat().ID
				guest.cut = true
				if k.run(away); k.status(guest) != relay.Searching {
					t.Errorf("the status is %v", k.status(guest))
				}
				guest.cut = false
				k.within(4*time.Second, "all see each other", k.together)
				if len(k.playing()) != 3 || (guest.Seat().ID == id) != sameSeat {
					t.Errorf("%d play, and the id went from %d to %d", len(k.playing()), id, guest.Seat().ID)
				}
				if sameSeat {
					k.heard(k.players[2])
				} else {
					k.heard(k.players[2], "-p1 timeout", "+p1")
				}
			})
		}
	}
}

func TestAGuestWithNoHostGivesUp(t *testing.T) {
	for _, host := range []string{ByPlayer, ByServer} {
		k := newTown(t, host, 3)
		k.crowd(2)
		k.players[1].cut = true
		k.run(33 * time.Second)
		if k.ended(k.players[1], "unreachable"); !k.players[1].Done() {
			t.Error("the session is not done")
		}
	}
}

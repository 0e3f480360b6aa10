package lobbies

import (
	"bytes"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/transport"
)

func TestAGoodbyeFreesASeatAtOnceAndSilenceAfterTenSeconds(t *testing.T) {
	for _, host := range []string{ByPlayer, ByServer} {
		t.Run(host, func(t *testing.T) {
			k := newTown(t, host, 3)
			k.crowd(3)
			k.ended(k.join("late"), "lobby_full")
			k.players[1].Leave(k.now)
			k.within(300*time.Millisecond, "the seat is free", func() bool { return k.lobby.Players() == 2 && k.players[1].Done() })
			next := k.join("next")
			if next.Seat() != (relay.Seat{ID: 4, Slot: 1}) {
				t.Errorf("the newcomer has the seat %v, want a new id in the old slot", next.Seat())
			}
			k.players[2].dead = true
			k.run(9 * time.Second)
			k.ended(k.join("early"), "lobby_full")
			k.run(1500 * time.Millisecond)
			if k.heard(k.players[0], "-p1 left", "+next", "-p2 timeout"); k.lobby.Players() != 2 {
				t.Errorf("the lobby has %d players, want 2", k.lobby.Players())
			}
		})
	}
}

func TestASeatWhoseConnectionClosedGivesWay(t *testing.T) {
	k := newTown(t, ByServer, 2)
	k.crowd(2)
	k.players[1].toLobby.Close()
	k.run(100 * time.Millisecond)
	k.players[1].dead = true
	k.join("next")
	k.within(time.Second, "two see each other", k.together)
	k.heard(k.players[0], "-p1 dropped", "+next")
}

func TestTheServerForwardsOnlyBetweenAGuestAndTheHost(t *testing.T) {
	k := newTown(t, ByPlayer, 4)
	k.crowd(3)
	guest, other := k.players[1], k.players[2]
	received := func() (count int64) {
		for _, p := range k.players {
			stats := p.Stats()
			count += int64(stats.BadPackets + stats.Spoofed + stats.Foreign)
		}
		return count
	}
	send := func(seat relay.Seat, times int) int64 {
		before := received()
		for range times {
			guest.toLobby.receiver.Receive(k.now, new(framer).encode(&frame{kind: kindPacket, envelope: envelope{1, seat, 1}, packet: make([]byte, 1000)}))
		}
		k.run(time.Second)
		return received() - before
	}
	if got := send(other.Seat(), 1); got != 0 || k.lobby.BadPackets() != 1 {
		t.Errorf("in another's name, %d arrived and %d were counted", got, k.lobby.BadPackets())
	}
	if got := send(guest.Seat(), 1000); got < 250 || got > 262 {
		t.Errorf("of a megabyte at once, %d kB arrived; want the 256 KiB of a second", got)
	}
}

func TestAHostAdmitsOnlyItsOwnEpochsPassesOfHeldSeats(t *testing.T) {
	k := newTown(t, ByPlayer, 4)
	k.crowd(3)
	host, pass := k.players[0], k.players[2].follower.view.route.Pass
	if !host.Admits(pass) || k.players[1].Admits(pass) {
		t.Error("only the host should admit a guest's pass")
	}
	for i := range pass {
		changed := pass
		if changed[i] ^= 1; host.Admits(changed) {
			t.Errorf("the pass is good with byte %d changed", i)
		}
	}
	k.players[2].Leave(k.now)
	if k.run(time.Second); host.Admits(pass) {
		t.Error("the pass outlives its seat")
	}
}

func TestAHostsAddressIsOnlyGivenWhereItMeansTheHost(t *testing.T) {
	loopback, public := netip.MustParseAddr("127.0.0.1"), netip.MustParseAddr("192.0.2.9")
	for _, c := range []struct {
		host, guest netip.Addr
		given       bool
	}{{public, loopback, true}, {loopback, loopback, true}, {loopback, public, false}, {netip.Addr{}, public, false}} {
		k := newTown(t, ByPlayer, 2)
		k.crowd(2)
		k.lobby.seats[0].addr, k.lobby.seats[1].addr = c.host, c.guest
		if got := k.lobby.viewFor(k.lobby.seats[1]).route.Addr; got.IsValid() != c.given || c.given && got.Addr() != c.host {
			t.Errorf("a host at %v is given to %v as %v", c.host, c.guest, got)
		}
	}
}

func someFrames() []frame {
	ids := make([]int, relay.MaxCapacity)
	for i := range ids {
		ids[i] = relay.MaxID
	}
	key := strings.Repeat("k", keySize)
	route := Route{relay.MaxID, netip.MustParseAddrPort("[2001:db8:ffff:ffff:ffff:ffff:ffff:ffff]:65535"), key, transport.Ticket{1}}
	return []frame{
		{kind: kindPacket, envelope: envelope{relay.MaxID, relay.Seat{ID: relay.MaxID, Slot: 63}, relay.MaxID}, packet: bytes.Repeat([]byte{7}, relay.MaxPacket)},
		{kind: kindBeat, beat: beat{9, 7000, key}},
		{kind: kindView, view: view{relay.MaxID, relay.MaxID, 1, 2, ids, ids[:maxLeavers], route}},
		{kind: kindLeave},
	}
}

func TestTheLargestFramesFitAPacketAndReadBack(t *testing.T) {
	for _, want := range someFrames() {
		buf := new(framer).encode(&want)
		if got, ok := decodeFrame(buf); !ok || !reflect.DeepEqual(got, want) || len(buf) > transport.MaxPacket {
			t.Errorf("kind %d has %d bytes, and reads back as %+v, %v", want.kind, len(buf), got, ok)
		}
	}
}

func FuzzFrames(f *testing.F) {
	for _, m := range someFrames() {
		f.Add(new(framer).encode(&m))
	}
	f.Fuzz(func(t *testing.T, buf []byte) {
		k := newTown(t, ByPlayer, 3)
		host, guest := k.join("host"), k.join("guest")
		for _, p := range []*player{host, guest} {
			p.toLobby.receiver.Receive(k.now, buf)
			p.follower.server.Receive(k.now, buf)
		}
		k.run(100 * time.Millisecond)
		if m, ok := decodeFrame(buf); ok {
			if again, _ := decodeFrame(new(framer).encode(&m)); again.envelope != m.envelope || again.beat != m.beat || !reflect.DeepEqual(again.view, m.view) {
				t.Errorf("%+v reads back as %+v", m, again)
			}
		}
	})
}

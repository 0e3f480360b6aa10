package compat_test

import (
	"encoding/json"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/lobbies"
	"github.com/sametick/sametick/internal/netcode/relay"
)

// playLobby has two peers publish a state and greet each other, and checks what each made of the other.
func playLobby(t *testing.T, k *tape, host string) {
	var request lobbies.Request
	if err := json.Unmarshal([]byte(`{"protocol":1,"game":"skate","map":"park","bodies":2,"anchors":1,"follows":true,"host":"`+host+`"}`), &request); err != nil || request.Check() != nil {
		t.Fatal(err, request.Check())
	}
	config := relay.Config{Game: "skate", Map: "park", Layout: relay.Layout{Bodies: 2, Anchors: 1}}
	lobby := must(lobbies.NewLobby(0, "1234567890", request.Terms(), rand.NewChaCha8([32]byte{})))
	names := []string{"Ann", "Bo"}
	var peers []*lobbies.Session
	for _, name := range names {
		peer := lobbies.NewSession(0, must(relay.NewPeer(0, config, relay.Profile{Name: name}, "")), host)
		seat, grant, _ := lobby.Seat(0, &request, netip.Addr{})
		up, down := k.way("from"+name), k.way("to"+name)
		line, receiver := lobby.Open(0, seat, down), peer.Opened(0, relay.Seat{ID: grant.ID, Slot: grant.Slot}, up)
		up.receive, down.receive = func(p []byte) { line.Receive(k.now, p) }, func(p []byte) { receiver.Receive(k.now, p) }
		peers = append(peers, peer)
	}
	heard, state := make([][]string, len(peers)), config.Layout.NewState()
	for ; k.now < 2*time.Second; k.advance() {
		for i, peer := range peers {
			state.Root.Position[0] = min(k.now.Seconds(), 1)
			state.Bodies[1].Position[1], state.Anchors[0].Position[2], state.Flags = 4*state.Root.Position[0], 0.5, uint32(10+i)
			if err := peer.Publish(k.now, state); err != nil || k.now == time.Second && peer.Send(k.now, relay.Everyone, []byte("hi")) != nil {
				t.Fatalf("%s cannot publish or send: %v", names[i], err)
			}
			peer.Flush(k.now)
			for _, event := range peer.Events() {
				heard[i] = append(heard[i], event.Member.Name+string(event.Data))
			}
		}
		lobby.Flush(k.now)
	}
	for i, peer := range peers {
		other, s := 1-i, config.Layout.NewState()
		_, drawn := peer.Sample(k.now, other+1, s)
		if !drawn || s.Root.Position[0] != 1 || s.Bodies[1].Position[1] != 4 || s.Anchors[0].Position[2] != 0.5 || s.Flags != uint32(10+other) {
			t.Errorf("%s draws %+v", names[i], s)
		}
		if stats := peer.Stats(); !slices.Equal(heard[i], []string{names[other], names[other] + "hi"}) || stats.BadPackets+lobby.BadPackets() > 0 {
			t.Errorf("%s heard %q, and counted %+v; the lobby had %d bad packets", names[i], heard[i], stats, lobby.BadPackets())
		}
	}
}

func TestEachEndOfALobbyUnderstandsTheReleasesOtherEnds(t *testing.T) {
	for _, host := range []string{"server", "player"} {
		t.Run(host, func(t *testing.T) {
			playLobby(t, newTape(stored(t, "tapes/relay-"+host+".txt", func() []byte {
				blank := newTape(nil)
				playLobby(t, blank, host)
				return blank.text()
			})), host)
		})
	}
}

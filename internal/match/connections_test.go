package match_test

import (
	"testing"

	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/room"
)

func TestAnOldSocketsCloseLeavesTheNewConnectionAlone(t *testing.T) {
	h, old, current := newHost(t, arena.New()), &pipe{}, &pipe{}
	h.seat(old, false)
	h.tick(nil)
	h.Open(0, room.Join{}, current, match.Link{})
	sent := old.packets

	h.receivers[0].Receive([]byte("stale"))
	h.receivers[0].Closed()
	h.Begin(h.now)
	h.Step()
	out := h.Finish(h.now)
	if !old.closed || old.packets != sent || h.BadPackets() != 0 {
		t.Errorf("the old connection is still in use: %+v", old)
	}
	if current.closed || current.packets == 0 || len(out.Players) != 1 || out.Players[0].Away {
		t.Errorf("the new connection is %+v, and the player %+v", current, out.Players[0])
	}
}

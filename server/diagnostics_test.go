package server_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/internal/transport/websocket"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

func TestInputsThatWereShedAreCountedAndLoggedWhenThePlayerLeaves(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{Network: &server.Network{}})
	ann := rig.Join(client.Options{Name: "Ann"})
	counts := func() server.Diagnostics { return rig.Rooms()[0].Players[0].Diagnostics }
	rig.Echo(ann, "hello")
	rig.Until("inputs are applied", func() bool { return counts().InputsApplied > 0 })
	_ = rig.SetNetwork(server.Network{Loss: 100})
	rig.Until("the server stands in for her", func() bool { return counts().InputsNeutral > 15 })
	_ = rig.SetNetwork(server.Network{})
	rig.Until("her backlog is shed", func() bool { return counts().InputsShed > 0 })
	ann.Leave()
	line := regexp.MustCompile(`level=INFO msg="player left".* name=Ann reason=left inputs=[1-9]\d* inputsShed=[1-9]\d* inputsRefused=0 commands=1 commandsShed=0 commandsRefused=0`)
	rig.Until("her counts are logged", func() bool { return line.MatchString(rig.Log()) })
}

// unheeding is a client that keeps its link up, and reads nothing on it.
type unheeding struct{}

func (unheeding) Message([]byte)   {}
func (unheeding) Sync([]byte) bool { return true }
func (unheeding) Fate(int, bool)   {}

func TestWhatOnePlayerSendsBadlyIsCountedAgainstThemAlone(t *testing.T) {
	t.Parallel()
	const flood = 5000
	rig := servertest.Start(t, server.Options{})
	ann := rig.Join(client.Options{})
	ticket, err := seats.ParseTicket(ask(t, rig, "").Ticket)
	if err != nil {
		t.Fatal(err)
	}
	pipe, err := websocket.Dial(t.Context(), "ws"+strings.TrimPrefix(rig.URL, "http")+"/connect", ticket, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	began, buffer := time.Now(), make([]byte, 1200)
	own := link.New(0, unheeding{}, link.Options{MaxMessage: 1 << 17, Period: time.Second / 30})
	own.Queue([]byte{1})   // a command that ends too soon
	own.Queue([]byte{200}) // no kind of message
	var command wire.Writer
	command.Low(1, 8)
	command.Long(0)
	command.Bool(false) // it launches nothing
	command.Bool(false) // and has no view
	command.Text("say")
	silence, _ := room.DataOf("")
	for range flood {
		own.Queue(append(command.Bytes(), silence...))
	}
	packet, _ := own.Send(0, buffer, []byte{0, 0, 0xff}) // inputs that end too soon
	pipe.Send(packet)
	rig.Until("the flood is in", func() bool {
		packet, err := pipe.Receive()
		if err == nil {
			err = own.Receive(time.Since(began), packet)
		}
		for err == nil && own.Due(time.Since(began)) {
			packet, _ = own.Send(time.Since(began), buffer, nil)
			pipe.Send(packet)
		}
		if err != nil {
			t.Fatal(err)
		}
		return own.Backlog() == 0
	})
	rig.Echo(ann, "hello")
	players := rig.Rooms()[0].Players
	if got := players[1].Diagnostics; got.InputsRefused != 1 || got.CommandsRefused != 2 || got.CommandsRun == 0 || got.CommandsShed == 0 || got.CommandsShed > flood-4096 {
		t.Errorf("the sender has %+v", got)
	}
	if got := players[0].Diagnostics; got.InputsRefused+got.CommandsRefused+got.CommandsShed != 0 || got.CommandsRun != 1 {
		t.Errorf("the other player has %+v", got)
	}
}

func TestTheLoggedHashesAreThoseOfTheRoomsState(t *testing.T) {
	t.Parallel()
	rig, quiet := servertest.Start(t, server.Options{HashEvery: 3}), servertest.Start(t, server.Options{})
	ask(t, rig, "") // it never connects, so the room's frames are empty
	ask(t, quiet, "")
	rig.Until("the third hash", func() bool { return strings.Contains(rig.Log(), "tick=9 hash=") })
	seed, _ := strconv.ParseUint(regexp.MustCompile(`seed=(\d+)`).FindStringSubmatch(rig.Log())[1], 10, 64)
	open := rig.Rooms()[0]
	twin, err := room.New(&servertest.Game{}, room.Header{ID: open.ID, Code: open.Code, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	for tick := 1; tick <= 9; tick++ {
		twin.Step(&room.Frame{})
		hash, _ := twin.Hash()
		if line := fmt.Sprintf("room=%s tick=%d hash=%s\n", open.ID, tick, hash); strings.Contains(rig.Log(), line) != (tick%3 == 0) {
			t.Errorf("the log is wrong about %s", line)
		}
	}
	if strings.Contains(quiet.Log(), "hash") {
		t.Error("a server logged hashes without being asked")
	}
}

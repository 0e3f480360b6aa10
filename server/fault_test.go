package server_test

import (
	"math/rand/v2"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/internal/transport/websocket"
	"github.com/sametick/sametick/server"
)

// trapped returns players of two rooms, and springs a trap in each step of the
// first. Two small rooms of one rate share a phase, and so a loop.
func trapped(t *testing.T, options server.Options, transport client.Transport, trap func()) (rig *servertest.Rig, victim, bystander *servertest.Player) {
	options.Games = []server.Game{servertest.Game{Trap: trap}.Offer("game")}
	rig = servertest.Start(t, options)
	victim = rig.Join(client.Options{Key: "trapped", Transport: transport})
	bystander = rig.Join(client.Options{Key: "other", Transport: transport})
	victim.Do("arm", nil)
	return rig, victim, bystander
}

func TestAStepThatPanicsClosesOnlyItsRoom(t *testing.T) {
	t.Parallel()
	rig, victim, bystander := trapped(t, server.Options{}, "", func() { panic("off the map") })
	rig.Ends(victim, "fault")
	if !strings.Contains(victim.Err().Error(), "kept failing in Step") {
		t.Errorf("the player was told %q", victim.Err())
	}
	rig.Ticks(bystander, 5)
	if log := rig.Log(); strings.Count(log, "off the map") != 3 || !strings.Contains(log, "fault_test.go:") {
		t.Error("the log lacks three faults with the game's line")
	}
}

func TestAStepThatHangsClosesOnlyItsRoom(t *testing.T) {
	servertest.EachPath(t, func(t *testing.T, options server.Options, transport client.Transport) {
		stuck, freed := make(chan struct{}), make(chan struct{})
		free := sync.OnceFunc(func() { close(freed) })
		defer free()
		rig, victim, bystander := trapped(t, options, transport, func() { close(stuck); <-freed })
		<-stuck
		rig.Ticks(bystander, 10)
		rig.Ends(victim, "fault")
		if !strings.Contains(victim.Err().Error(), "stopped responding") || rig.Stats().Hung != 1 {
			t.Errorf("the player was told %q, and the server has %+v", victim.Err(), rig.Stats())
		}
		rig.Until("the stack is logged", func() bool { return strings.Contains(rig.Log(), "servertest.(*Game).Step") })
		rig.Echo(rig.Join(client.Options{Key: "trapped", Transport: transport}), "a new room has the key")
		rig.Echo(bystander, "still here")

		free()
		rig.Until("the server is healthy", func() bool { return rig.Stats().Hung == 0 })
		rig.Ticks(bystander, 3)
	})
}

func TestCloseReturnsWhileAStepHangs(t *testing.T) {
	t.Parallel()
	stuck, freed := make(chan struct{}), make(chan struct{})
	defer close(freed)
	rig, victim, bystander := trapped(t, server.Options{}, "", func() { close(stuck); <-freed })
	<-stuck
	if err := rig.Close(); err != nil {
		t.Fatal(err)
	}
	rig.Ends(bystander, "closing")
	rig.Until("the victim is told", func() bool { return victim.Status() == client.Closed })
}

func TestASlowStepNeitherClosesItsRoomNorHoldsUpOthers(t *testing.T) {
	t.Parallel()
	var steps atomic.Int64
	const slowSteps = 6
	rig, victim, bystander := trapped(t, server.Options{}, "", func() {
		if steps.Add(1) <= slowSteps {
			time.Sleep(250 * time.Millisecond)
		}
	})
	rig.Until("the slow steps begin", func() bool { return steps.Load() > 0 })
	before := bystander.Telemetry().States
	victim.Do("say", "meanwhile")
	rig.Until("they are over", func() bool { return steps.Load() > slowSteps })
	// A loop that waited would tick once for each slow step. A free one ticks 45 times.
	if ticks := bystander.Telemetry().States - before; ticks < 2*slowSteps {
		t.Errorf("the other room had %d ticks", ticks)
	}
	if rig.Echo(victim, "after"); !slices.Equal(victim.Said, []string{"meanwhile", "after"}) || rig.Stats().Hung != 0 {
		t.Errorf("the slow room said %q, and the server has %+v", victim.Said, rig.Stats())
	}
}

func TestACommandThatKeepsFailingRemovesOnlyItsPlayer(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{})
	ann := rig.Join(client.Options{})
	for range 3 { // as many faults as would close a room, three times over
		pest := rig.Join(client.Options{})
		for range 3 {
			pest.Do("fail", nil)
		}
		rig.Ends(pest, "revoked")
	}
	if rig.Echo(ann, "still here"); !slices.Equal(ann.Gone, []string{"revoked", "revoked", "revoked"}) {
		t.Errorf("the game saw players go as %q", ann.Gone)
	}
}

func TestTheOldSocketsCloseLeavesTheNewConnectionAlone(t *testing.T) {
	t.Parallel()
	for _, portable := range []bool{false, true} {
		rig := servertest.Start(t, server.Options{Portable: portable})
		proxy := rig.Proxy()
		ann := rig.Join(client.Options{URLs: []string{proxy.URL}, Transport: client.WebSocket})
		tellServer := proxy.Abandon()
		rig.Until("Ann reconnects", func() bool { return ann.Telemetry().Reconnects == 1 })
		rig.Echo(ann, "back")
		tellServer()
		rig.Ticks(ann, 10)
		if rig.Echo(ann, "still here"); ann.Telemetry().Reconnects != 1 || ann.Players()[0].Away {
			t.Errorf("Ann reconnected %d times, and is %+v", ann.Telemetry().Reconnects, ann.Players()[0])
		}
	}
}

func TestAWrongResumeTokenDoesNotStopTheRealPlayer(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{})
	proxy := rig.Proxy()
	ann := rig.Join(client.Options{URLs: []string{proxy.URL}, Transport: client.WebSocket})
	proxy.Cut()
	token := ann.ResumeToken()
	for _, guess := range []string{token[1:], token + "A", ann.ID(), strings.Repeat("A", len(token))} {
		if _, err := rig.Try(client.Options{Resume: guess, Room: ann.Room().ID}); servertest.Code(err) != "unknown_seat" {
			t.Errorf("the guess %q gave %v", guess, err)
		}
	}
	proxy.Mend()
	if rig.Echo(ann, "back"); len(ann.Players()) != 1 {
		t.Errorf("the room has %+v", ann.Players())
	}
}

func TestANameWithMarkupAndControlCharactersStaysText(t *testing.T) {
	t.Parallel()
	const name = "<img src=x>\"\r\nlevel=ERROR \x1b[2J\x00\u202e"
	rig := servertest.Start(t, server.Options{})
	pest := rig.Join(client.Options{Name: name})
	if got := pest.Players()[0].Name; got != name {
		t.Errorf("the name arrived as %q", got)
	}
	pest.Do("log", nil)
	pest.Do("fail", nil)
	pest.Leave()
	quoted := strings.Trim(strconv.Quote(name), `"`)
	rig.Until("the log, the fault and the leave name the player", func() bool { return strings.Count(rig.Log(), quoted) == 3 })
	for line := range strings.SplitSeq(strings.TrimSpace(rig.Log()), "\n") {
		if !strings.HasPrefix(line, "time=") || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Errorf("the log has the line %q", line)
		}
	}
}

func junk(random *rand.Rand) []byte {
	packet := make([]byte, 1+random.IntN(200))
	for i := range packet {
		packet[i] = byte(random.Uint32())
	}
	return packet
}

func TestJunkCutOffAndReplayedDatagramsAreCountedAndDisturbNobody(t *testing.T) {
	t.Parallel()
	for _, portable := range []bool{false, true} {
		rig := servertest.Start(t, server.Options{Portable: portable})
		proxy := rig.Proxy()
		ann := rig.Join(client.Options{URLs: []string{proxy.URL}, Transport: client.UDP})
		before, _ := proxy.Sent()
		rig.Ticks(ann, 5)
		rig.Echo(ann, "once")
		sent, address := proxy.Sent()
		rig.Echo(ann, "delivered")
		socket, err := net.DialUDP("udp", nil, address)
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(1, 2))
		for _, datagram := range sent[len(before):] {
			want := rig.Stats().BadPackets + 3
			for _, bad := range [][]byte{datagram, datagram[:len(datagram)-1], junk(random)} {
				if _, err := socket.Write(bad); err != nil {
					t.Fatal(err)
				}
			}
			rig.Until("all three are counted", func() bool { return rig.Stats().BadPackets >= want })
		}
		_ = socket.Close()
		if rig.Echo(ann, "after"); !slices.Equal(ann.Said, []string{"once", "delivered", "after"}) || rig.Stats().BadPackets == 0 {
			t.Errorf("Ann heard %q, and the server has %+v", ann.Said, rig.Stats())
		}
	}
}

func TestJunkIsCountedOnALoopWithoutRooms(t *testing.T) {
	t.Parallel()
	rig := servertest.Start(t, server.Options{})
	proxy := rig.Proxy()
	ann := rig.Join(client.Options{URLs: []string{proxy.URL}, Transport: client.UDP})
	rig.Echo(ann, "hello")
	sent, address := proxy.Sent()
	ann.Leave()
	rig.Until("the room closes", func() bool { return strings.Contains(rig.Log(), "room closed") })
	socket, err := net.DialUDP("udp", nil, address)
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	want := rig.Stats().BadPackets + 5
	rig.Until("the replays are counted", func() bool {
		_, err := socket.Write(sent[len(sent)-1])
		return err == nil && rig.Stats().BadPackets >= want
	})
}

func TestJunkFromASeatedPlayerIsCountedAndDisturbsNobody(t *testing.T) {
	t.Parallel()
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
	random := rand.New(rand.NewPCG(3, 4))
	rig.Until("the junk is counted", func() bool {
		pipe.Send(junk(random))
		return rig.Stats().BadPackets >= 20
	})
	if rig.Echo(ann, "still here"); len(ann.Said) != 1 || ann.Me().X != 0 {
		t.Errorf("Ann heard %q, and is at %+v", ann.Said, ann.Me())
	}
}

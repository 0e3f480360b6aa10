package roomtest_test

import (
	"fmt"
	"log"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/roomtest"
)

// t stands in for a test's *testing.T.
var t exampleT

type exampleT struct{}

func (exampleT) Helper()                           {}
func (exampleT) Logf(string, ...any)               {}
func (exampleT) Errorf(format string, args ...any) { log.Panicf(format, args...) }
func (exampleT) Fatalf(format string, args ...any) { log.Panicf(format, args...) }

// Ten clients play for half a minute on a bad network.
func Example() {
	m := roomtest.New(t, arena.New(), roomtest.Options{
		Network: roomtest.Network{Latency: 75 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 5},
	})
	clients := m.JoinBots(10, func() client.Bot {
		return func(s *client.Session, random func() float64) {
			s.Input = client.Input{MoveX: float32(2*random() - 1), Yaw: float32(7 * random()), Buttons: arena.Fire}
		}
	})
	m.Run(30 * time.Second)
	fmt.Println(len(clients[0].Players()), "players,", clients[0].Telemetry().Corrections, "corrections")
	// Output: 10 players, 0 corrections
}

// A player keeps their seat through an outage, and the others see that they are away.
func ExampleClient_Disconnect() {
	m := roomtest.New(t, arena.New(), roomtest.Options{})
	ann, bob := m.Join("ann"), m.Join("bob")
	ann.Disconnect(5 * time.Second)
	m.Run(time.Second)
	fmt.Println(ann.Status(), bob.Players()[0].Away)
	m.Run(6 * time.Second)
	fmt.Println(ann.Status(), bob.Players()[0].Away)
	// Output:
	// reconnecting true
	// connected false
}

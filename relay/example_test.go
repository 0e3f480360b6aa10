package relay_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/sametick/sametick/relay"
)

// Two players in a direct game. With a server, Create and Join take the place of HostDirect and JoinDirect.
func Example() {
	game := relay.Game{Name: "com.example.skate", Map: "park", Layout: relay.Layout{Bodies: 1}}
	host, err := relay.New(relay.Options{Game: game, Name: "Host", UDPAddr: "127.0.0.1:0"})
	if err != nil {
		log.Fatal(err)
	}
	defer host.Leave()
	invitation, err := host.HostDirect(relay.DirectOptions{})
	if err != nil {
		log.Fatal(err)
	}

	guest, err := relay.New(relay.Options{Game: game, Name: "Guest"})
	if err != nil {
		log.Fatal(err)
	}
	defer guest.Leave()
	if err := guest.JoinDirect(context.Background(), invitation); err != nil {
		log.Fatal(err)
	}

	own, other := game.Layout.NewState(), game.Layout.NewState()
	own.Root.Position = relay.Vec{3, 0, 4}
	for range time.Tick(time.Second / 60) {
		if err := host.Publish(own); err != nil {
			log.Fatal(err)
		}
		for _, player := range guest.Players() {
			if guest.Sample(player.ID, other) {
				fmt.Println(player.Name, "is at", other.Root.Position)
				return
			}
		}
	}
	// Output: Host is at [3 0 4]
}

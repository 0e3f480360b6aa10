package client_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http/httptest"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/server"
)

// A session runs in a game's update-and-draw loop.
func Example() {
	games, err := server.New(server.Options{Games: []server.Game{{Name: "arena", New: arena.New}}, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer games.Close()
	web := httptest.NewServer(games)
	defer web.Close()

	session, err := client.Connect(context.Background(), client.Options{URLs: []string{web.URL}, Name: "Ann"})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Leave()
	fmt.Println(session.Players()[0].Name, "has", session.Me().HP, "health")

	var beam arena.Beam
	session.On("beam", func(event client.Event) {
		if err := event.Data.Decode(&beam); err != nil {
			log.Fatal(err)
		}
	})
	session.Input.Buttons = arena.Rifle
	for beam.By == "" && session.Status() != client.Closed {
		session.Frame() // then draw session.Entities()
		time.Sleep(time.Second / 60)
	}
	fmt.Println("her shot went", beam.Length, "units")
	// Output:
	// Ann has 100 health
	// her shot went 30 units
}

// The same loop plays with no server.
func ExamplePlayOffline() {
	session, err := client.PlayOffline(arena.New(), client.OfflineOptions{Name: "Ann"})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Leave()
	session.Frame()
	fmt.Println(session.Players()[0].Name, "has", session.Me().HP, "health")
	// Output: Ann has 100 health
}

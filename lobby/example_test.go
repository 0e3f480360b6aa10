package lobby_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http/httptest"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/lobby"
	"github.com/sametick/sametick/server"
)

// Two friends give the same key to different nodes, and meet in one room.
func Example() {
	directory := lobby.NewMemory()
	defer directory.Close()
	var rooms []string
	for range 2 {
		web := httptest.NewUnstartedServer(nil)
		node, err := server.New(server.Options{
			Games:  []server.Game{{Name: "arena", New: arena.New}},
			Node:   &server.Node{Directory: directory, URL: "http://" + web.Listener.Addr().String()},
			Logger: slog.New(slog.DiscardHandler),
		})
		if err != nil {
			log.Fatal(err)
		}
		web.Config.Handler = node
		web.Start()
		defer web.Close()
		defer node.Close()

		session, err := client.Connect(context.Background(), client.Options{URLs: []string{web.URL}, Key: "friends"})
		if err != nil {
			log.Fatal(err)
		}
		defer session.Leave()
		rooms = append(rooms, session.Room().ID)
	}
	fmt.Println("the same room:", rooms[0] == rooms[1])
	// Output: the same room: true
}

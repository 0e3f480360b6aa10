package server_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/server"
)

// A server mounts in any program, beside that program's own routes.
func Example() {
	games, err := server.New(server.Options{
		Games:   []server.Game{{Name: "arena", New: arena.New}},
		UDPAddr: "127.0.0.1:0",
		Logger:  slog.New(slog.DiscardHandler),
	})
	if err != nil {
		log.Fatal(err)
	}
	defer games.Close()
	mux := http.NewServeMux()
	mux.Handle("/play/", http.StripPrefix("/play", games))
	web := httptest.NewServer(mux)
	defer web.Close()

	session, err := client.Connect(context.Background(), client.Options{URLs: []string{web.URL + "/play"}})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Leave()
	stats := games.Stats()
	fmt.Println(stats.Players, "player in", stats.Rooms, "room")
	// Output: 1 player in 1 room
}

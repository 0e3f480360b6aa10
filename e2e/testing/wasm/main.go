//go:build js

// Wasm is a Go client in a page. It joins the server and the room that are its
// arguments, walks in circles, and keeps what it sees in the page's global "seen".
package main

import (
	"context"
	"log"
	"math"
	"os"
	"syscall/js"
	"time"

	"github.com/sametick/sametick/client"
)

func main() {
	session, err := client.Connect(context.Background(), client.Options{URLs: os.Args[1:2], Room: os.Args[2], Name: "Gopher"})
	if err != nil {
		log.Fatal(err)
	}
	for frames := time.Tick(time.Second / 30); session.Err() == nil; <-frames {
		sin, cos := math.Sincos(session.Tick() / float64(session.TickHz()))
		session.Input = client.Input{MoveX: float32(cos), MoveY: float32(sin)}
		session.Frame()
		var owners []any
		for _, entity := range session.Entities() {
			owners = append(owners, entity.Owner)
		}
		js.Global().Set("seen", map[string]any{"id": session.ID(), "owners": owners})
	}
	log.Fatal(session.Err())
}

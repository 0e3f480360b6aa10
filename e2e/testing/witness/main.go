// Witness takes a seat over UDP, stands still, and prints what it sees as JSON
// Lines. It leaves when its standard input closes, so it never outlives its test.
//
// Usage: witness URL ROOM NAME [EVENT...]
package main

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"os"
	"slices"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
)

const (
	joinLimit  = time.Minute
	frameEvery = time.Second / 20
)

type heard struct {
	Type string    `json:"type"`
	Data room.Data `json:"data"`
}

type player struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Away bool   `json:"away"`
}

// line is one frame, with the events that it brought.
type line struct {
	ID       string          `json:"id"`
	Players  []player        `json:"players"`
	Entities []client.Entity `json:"entities"`
	Events   []heard         `json:"events"`
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 4 {
		log.Fatal("usage: witness URL ROOM NAME [EVENT...]")
	}
	options := client.Options{URLs: os.Args[1:2], Room: os.Args[2], Name: os.Args[3], Transport: client.UDP}
	if err := watch(options, os.Args[4:]); err != nil {
		log.Fatal(err)
	}
}

func watch(options client.Options, eventTypes []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), joinLimit)
	defer cancel()
	session, err := client.Connect(ctx, options)
	if err != nil {
		return err
	}
	defer session.Leave()

	var seen line
	for _, eventType := range eventTypes {
		session.On(eventType, func(e client.Event) {
			seen.Events = append(seen.Events, heard{e.Type, slices.Clone(e.Data)})
		})
	}
	dismissed := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		close(dismissed)
	}()

	out := json.NewEncoder(os.Stdout)
	for frames := time.Tick(frameEvery); session.Err() == nil; {
		select {
		case <-dismissed:
			return nil
		case <-frames:
		}
		seen = line{ID: session.ID(), Events: []heard{}}
		session.Frame()
		seen.Entities = append([]client.Entity{}, session.Entities()...)
		for _, p := range session.Players() {
			seen.Players = append(seen.Players, player{p.ID, p.Name, p.Away})
		}
		if err := out.Encode(seen); err != nil {
			return err
		}
	}
	return session.Err()
}

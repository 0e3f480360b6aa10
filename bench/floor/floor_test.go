package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/url"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type line struct {
	Event, URL             string
	PacketsPerPlayerSecond float64
}

func readLine(t *testing.T, lines *json.Decoder, event string) (l line) {
	t.Helper()
	if err := lines.Decode(&l); err != nil || l.Event != event {
		t.Fatalf("read %+v, %v; want the event %s", l, err, event)
	}
	return l
}

func TestLoadHearsFromServe(t *testing.T) {
	for _, transport := range []string{"udp", "ws", "wss"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			ctx, stop := context.WithCancel(t.Context())
			announcement, out := io.Pipe()
			served := make(chan error, 1)
			go func() {
				served <- (&serve{Transport: transport, Addr: "127.0.0.1:0", Down: 56}).Run(ctx, out)
				_ = out.Close()
			}()
			defer func() {
				stop()
				if err := <-served; err != nil {
					t.Error(err)
				}
			}()
			address, err := url.Parse(readLine(t, json.NewDecoder(announcement), "listening").URL)
			if err != nil {
				t.Fatal(err)
			}
			var printed bytes.Buffer
			if err := (&load{URL: address, Players: 3, Duration: time.Second, Up: 14}).Run(ctx, &printed); err != nil {
				t.Fatal(err)
			}
			lines := json.NewDecoder(&printed)
			readLine(t, lines, "joined")
			if report := readLine(t, lines, "report"); report.PacketsPerPlayerSecond == 0 {
				t.Error("no packet was received")
			}
		})
	}
}

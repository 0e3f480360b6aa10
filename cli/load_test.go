package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sametick/sametick/cli"
)

func TestLoadPlaysOnEachTransportAndStopsByItself(t *testing.T) {
	t.Parallel()
	cert, key := certificate(t)
	for name, c := range map[string]struct{ serve, load []string }{
		"UDP":       {nil, nil},
		"WebSocket": {nil, []string{"--transport", "ws", "--game", "echo"}},
		"TLS":       {[]string{"--tls-cert", cert, "--tls-key", key}, []string{"--transport", "ws", "--ca", cert}},

		"WebTransport":           {nil, []string{"--transport", "webtransport"}},
		"WebTransport, with TLS": {[]string{"--tls-cert", cert, "--tls-key", key}, []string{"--transport", "webtransport", "--ca", cert}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, url := serve(t, cli.Options{}, append([]string{"serve"}, c.serve...)...)
			load := start(t, cli.Options{}, append([]string{"load", url, "--json", "--players", "7", "--duration", "1s"}, c.load...)...)
			wantParts(t, load.output(), `{"event":"joined"`, `"players":7,`, `"disconnects":0,`, `"corrections":`)
			for _, key := range []string{"frames", "inputs", "states", "events", "downBytes", "upBytes"} {
				if rate, _ := load.event("report")[key+"PerPlayerSecond"].(float64); rate <= 0 {
					t.Errorf("%s is %v a player-second", key, rate)
				}
			}
			server.until("three rooms to empty", func() bool { return strings.Count(server.log.String(), "room closed") == 3 })
		})
	}
}

func TestLoadCountsThePlayersThatAServerCutOff(t *testing.T) {
	t.Parallel()
	server, url := serve(t, cli.Options{}, "serve")
	load := start(t, cli.Options{}, "load", url, "--players", "4", "--duration", "1h")
	load.until("the joins", func() bool { return strings.Contains(load.out.String(), "All 4 players have joined") })
	server.stop()
	load.stop()
	wantParts(t, strings.Join(strings.Fields(load.output()), " "), "4 players for", "disconnects 4", "bytes down")
	wantParts(t, load.log.String(), "the server closed the room")
}

func TestLoadFailsWithTheCauseWhenPlayersCannotJoin(t *testing.T) {
	cert, key := certificate(t)
	_, small := serve(t, cli.Options{}, "serve", "--max-rooms", "1")
	_, secure := serve(t, cli.Options{}, "serve", "--tls-cert", cert, "--tls-key", key)
	gone, stopped := serve(t, cli.Options{}, "serve")
	gone.stop()
	for want, args := range map[string][]string{
		"no space for another room":   {small, "--players", "4"},
		`did you mean "echo"?`:        {small, "--game", "ecko"},
		"certificate":                 {secure},
		fmt.Sprintf("--ca %q", key):   {secure, "--ca", key},
		"could not join: Post \"http": {stopped},
	} {
		start(t, cli.Options{}, append([]string{"load"}, args...)...).wantFailure(1, want)
	}
}

// Command sdkhost is the host that the SDK's tests play against. It runs one
// match on a simulated network, a tick for each line of standard input, so that
// a test owns the time. With -serve it is a real server on loopback. Either way it
// stops when its standard input ends.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/server"
)

func games() []server.Game {
	return []server.Game{
		{Name: "range", New: func() room.Game { return newRange() }},
		{Name: "course", New: func() room.Game { return newCourse() }},
		{Name: "moba", New: func() room.Game { return &sparring{} }},
	}
}

// authenticate takes "name:" and a name for that player's token, and no token for a guest's.
func authenticate(_ *http.Request, token string) (server.Identity, error) {
	name, ok := strings.CutPrefix(token, "name:")
	if !ok && token != "" {
		return server.Identity{}, errors.New("the token is not one of ours")
	}
	return server.Identity{UID: name, Name: name}, nil
}

func main() {
	var o options
	sockets := flag.Bool("serve", false, "serve on loopback in real time, and print the address")
	flag.Uint64Var(&o.seed, "seed", 0, "settles the room's random stream and the network's luck")
	flag.IntVar(&o.age, "age", 0, "where the ticks, the links' counters and the inputs' numbers begin")
	flag.BoolVar(&o.lossless, "lossless", false, "take the pipes to be lossless, as WebSockets are")
	flag.StringVar(&o.game, "game", "range", "which game the match is of")
	flag.StringVar(&o.module, "module", "", "the path of a script to play, in place of the Go games")
	flag.StringVar(&o.sync, "sync", "", "the match's model, if not the game's own")
	flag.Func("options", "the room's options, in JSON", func(text string) error { return o.given.UnmarshalJSON([]byte(text)) })
	flag.Parse()
	var err error
	if *sockets {
		err = serve(o, os.Stdin, os.Stdout)
	} else {
		err = runLockstep(o, os.Stdin, os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "sdkhost:", err)
		os.Exit(1)
	}
}

// offered returns the module, if there is one, and otherwise the Go games.
func (o options) offered() ([]server.Game, error) {
	if o.module == "" {
		return games(), nil
	}
	program, err := script.LoadFile(o.module, script.Options{})
	if err != nil {
		return nil, err
	}
	return []server.Game{{Name: o.game, New: program.New, Code: program.Code}}, nil
}

func serve(o options, in io.Reader, out io.Writer) error {
	offered, err := o.offered()
	if err != nil {
		return err
	}
	s, err := server.New(server.Options{
		Games: offered, Authenticate: authenticate,
		Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return err
	}
	listener := httptest.NewServer(s)
	defer listener.Close()
	if _, err = fmt.Fprintln(out, listener.URL); err == nil {
		_, err = io.Copy(io.Discard, in)
	}
	return errors.Join(err, s.Close())
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/sametick/sametick/cli/internal/overlay"
	"github.com/sametick/sametick/internal/origin"
	"github.com/sametick/sametick/internal/page"
	"github.com/sametick/sametick/internal/playback"
	"github.com/sametick/sametick/internal/recording"
)

const replayBarPath = "/replay/bar.js"

// watch serves a recording to the game's page, until it is interrupted. A
// recording hides nothing, so no other site's page gets any route.
func (p *program) watch(ctx context.Context, addr string, game Game, rec *recording.Recording, replay *recording.Replay) error {
	site, err := p.buildPage(ctx, game, page.Options{FirstScript: replayBarPath}, true)
	if err != nil {
		return err
	}
	bar, err := page.Script(overlay.Sources, "replay.ts", false)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return listenError(addr, err)
	}
	player, err := playback.New(rec, replay)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	routes := http.NewServeMux()
	routes.Handle("GET /", site)
	routes.HandleFunc("GET "+replayBarPath, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		_, _ = w.Write(bar) // a browser that has gone needs no script
	})
	for pattern, handler := range player.Routes() {
		routes.Handle(pattern, handler)
	}

	ctx, stop := untilInterrupted(ctx)
	defer stop()
	web := &http.Server{Handler: origin.OwnPagesOnly(routes), ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeader}
	served := make(chan error, 1)
	go func() {
		served <- web.Serve(listener)
		stop()
	}()
	bound := *listener.Addr().(*net.TCPAddr)
	if bound.IP.IsUnspecified() {
		bound.IP = net.IPv4(127, 0, 0, 1)
	}
	url := "http://" + bound.String()
	if err = p.result(listeningLine{Event: "listening", URL: url}, fmt.Sprintf("Watch it at %s\nPress Ctrl+C to stop.", url)); err != nil {
		stop()
	}
	err = errors.Join(err, player.Run(ctx), web.Close())
	if cause := <-served; !errors.Is(cause, http.ErrServerClosed) {
		err = errors.Join(err, cause)
	}
	return err
}

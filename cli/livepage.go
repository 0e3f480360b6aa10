package cli

import (
	"context"
	"log/slog"
	"net/http"
	"sync"

	"github.com/sametick/sametick/cli/overlay"
	"github.com/sametick/sametick/internal/page"
)

const overlayPath = "/dev/overlay.js"

// livePage builds a game's page anew each time that a browser opens it, so a game
// whose Files are a folder on disk shows its edits on reload.
type livePage struct {
	make func() (*page.Site, error)
	log  *slog.Logger

	mu   sync.Mutex
	site *page.Site
	err  error
}

func newLivePage(ctx context.Context, p *program, game Game) *livePage {
	l := &livePage{log: p.log, make: func() (*page.Site, error) {
		return p.buildPage(ctx, game, page.Options{FirstScript: overlayPath}, true)
	}}
	l.build()
	return l
}

func (l *livePage) build() {
	if l.site, l.err = l.make(); l.err != nil {
		l.log.Error("the page does not build", "error", l.err)
	}
}

func (l *livePage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	if r.URL.Path == "/" || r.URL.Path == "/index.html" {
		l.build()
	}
	site, err := l.site, l.err
	l.mu.Unlock()
	if err != nil {
		http.Error(w, "The page does not build.\n\n"+err.Error(), http.StatusInternalServerError)
		return
	}
	site.ServeHTTP(w, r)
}

func serveOverlay(w http.ResponseWriter, _ *http.Request) {
	script, err := page.Script(overlay.Sources, "main.ts", false)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	_, _ = w.Write(script) // a browser that has gone needs no script
}

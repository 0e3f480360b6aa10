package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"time"

	"github.com/sametick/sametick/cli/internal/overlay"
	"github.com/sametick/sametick/internal/page"
)

const (
	overlayPath = "/dev/overlay.js"
	// buildPatience is how long a page that is opened just after a save waits for it.
	buildPatience = 5 * time.Second
)

// brokenPage has the overlay, which loads the real page once it builds.
const brokenPage = `<!doctype html>
<meta charset="utf-8">
<title>The page does not build</title>
<script type="module" src="` + overlayPath + `?version=%s"></script>
<noscript><pre>%s</pre></noscript>
`

// ServeHTTP serves the page of the last good version.
func (l *live) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/" || r.URL.Path == "/index.html" {
		l.catchUp(r.Context())
	}
	shown := l.problem.Load()
	switch good := l.good.Load(); {
	case good.site != nil:
		good.site.ServeHTTP(w, r)
	case good.game.Page == "" || shown == nil:
		l.noPage(w)
	default:
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusInternalServerError)
		_, _ = fmt.Fprintf(w, brokenPage, good.id, html.EscapeString(shown.Text)) // a browser that has gone needs no page
	}
}

func (l *live) catchUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, buildPatience)
	defer cancel()
	done := make(chan struct{})
	select {
	case l.asks <- done:
	case <-ctx.Done():
	}
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// serveStatus is polled. A stream for each tab would use up a browser's six connections to the server.
func (l *live) serveStatus(w http.ResponseWriter, _ *http.Request) {
	good := l.good.Load()
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(struct { // a page that has gone needs no answer
		Version string   `json:"version"`
		Rooms   string   `json:"rooms"`
		Problem *problem `json:"problem"`
	}{good.id, good.rooms, l.problem.Load()})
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

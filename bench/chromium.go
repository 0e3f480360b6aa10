package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/sametick/sametick/internal/page"
	"github.com/sametick/sametick/script"
)

const (
	chromiumResimCase, chromiumPlayCase = "chromium-rollback", "chromium-play"

	// Their figures, named as the page posts them.
	pageRollbackMs, pageFrameHz, pageFrameP99Ms = "rollbackMs", "frameHz", "frameP99Ms"
	pageTickHz, pageRollbackHz                  = "tickHz", "rollbackHz"
	pagePlayers, pageEntities, pageMismatches   = "players", "entities", "mismatches"

	// heldHz is 60, but for a frame in a hundred.
	heldHz = 59.4
	// dronesCountdown comes before a round, and no drone moves in it.
	dronesCountdown = 3 * time.Second
)

func chromiumTable() table {
	return table{
		title: "Rollback in Chromium", peer: "a peer",
		cases: []benchCase{{name: chromiumResimCase, run: rollBackInChromium}, {name: chromiumPlayCase, run: playInChromium}},
		rows: []row{
			{label: "Restore and re-run 8 ticks of 100 drones, ms", own: source{chromiumResimCase, pageRollbackMs}, decimals: 2, reach: goal{text: "an eighth of a frame", bound: 1000.0 / 60 / 8}},
			{label: "300 drones at 100 ms, frames a second", own: source{chromiumPlayCase, pageFrameHz}, decimals: 1, reach: goal{text: "holds 60 Hz", atLeast: true, bound: heldHz}},
			{label: "The 99th percentile of those frames' work, ms", own: source{chromiumPlayCase, pageFrameP99Ms}, decimals: 1},
		},
	}
}

func rollBackInChromium(ctx context.Context, r *rig, _ results) (figures, error) {
	measured := figures{}
	result, err := r.inChromium(ctx, nil)
	if err != nil {
		return nil, err
	}
	return measured, result.copyInto(measured, sameKeys(pageRollbackMs, pageEntities))
}

// playInChromium gives the page the fourth seat. The other players only send inputs, which leaves it a core.
func playInChromium(ctx context.Context, r *rig, _ results) (figures, error) {
	const drones, others = 300, 3
	warmUp := r.warmUp + dronesCountdown
	server, address, err := listening(start(ctx, r.path(engineProgram), "dev", "drones", "--addr", "127.0.0.1:0", "--json", "--bots", "0", "--latency", "50"))
	if err != nil {
		return nil, err
	}
	defer server.end()
	load, err := start(ctx, r.path(engineProgram), "load", address, "--json", "--players", strconv.Itoa(others),
		"--options", fmt.Sprintf(`{"drones": %d, "seconds": 3600}`, drones), "--duration", (warmUp + r.duration + playPatience).String())
	if err != nil {
		return nil, err
	}
	defer load.end()
	if _, err := load.await("joined"); err != nil {
		return nil, err
	}
	ms := func(d time.Duration) []string { return []string{strconv.FormatInt(d.Milliseconds(), 10)} }
	result, err := r.inChromium(ctx, url.Values{"server": {address}, "warmUp": ms(warmUp), "duration": ms(r.duration)})
	if err != nil {
		return nil, err
	}
	measured := figures{}
	if err := result.copyInto(measured, sameKeys(pageFrameHz, pageFrameP99Ms, pageTickHz, pageRollbackHz, pagePlayers, pageEntities, pageMismatches)); err != nil {
		return nil, err
	}
	// Frames that come between the same two packets share a rollback.
	const leastTicks, leastRollbackShare = 58, 0.5
	if measured[pageTickHz] < leastTicks || measured[pageRollbackHz] < leastRollbackShare*measured[pageFrameHz] ||
		measured[pagePlayers] != others+1 || measured[pageEntities] < drones || measured[pageMismatches] > 0 {
		return nil, fmt.Errorf("the page was not given the whole work, or fell out of step: %v", measured)
	}
	return measured, nil
}

func sameKeys(names ...string) map[string]string {
	keys := map[string]string{}
	for _, name := range names {
		keys[name] = name
	}
	return keys
}

// inChromium opens the page in bench/chromium, and returns what it posts.
func (r *rig) inChromium(ctx context.Context, query url.Values) (line, error) {
	program, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		return nil, fmt.Errorf("%w: put chromium on PATH, or name it in CHROMIUM", errAbsent)
	}
	posted := make(chan line, 1)
	routes, err := r.pageRoutes(posted)
	if err != nil {
		return nil, err
	}
	site := httptest.NewServer(routes)
	defer site.Close()
	profile, err := os.MkdirTemp(r.folder, "profile")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, r.warmUp+r.duration+playPatience)
	defer cancel()
	// The page is our own, and the sandbox does not start in a container. No name resolves, so the browser reaches only loopback.
	browser, err := start(ctx, program, "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run", "--disable-background-networking",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+profile, site.URL+"/?"+query.Encode())
	if err != nil {
		return nil, err
	}
	defer browser.end()
	select {
	case <-ctx.Done():
		browser.end()
		return nil, fmt.Errorf("the page posted no result (%w): %s", ctx.Err(), browser.log.Bytes()[max(0, browser.log.Len()-logTail):])
	case result := <-posted:
		if problem := result.text("error"); problem != "" {
			return nil, errors.New(problem)
		}
		return result, nil
	}
}

func (r *rig) pageRoutes(posted chan<- line) (http.Handler, error) {
	code, err := page.Script(os.DirFS(r.root), "bench/chromium/page.ts", true)
	if err != nil {
		return nil, err
	}
	game, err := script.LoadFile(filepath.Join(r.root, "examples", "drones", "room.ts"), script.Options{})
	if err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	serve := func(path, kind, body string) {
		routes.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", kind+"; charset=utf-8")
			_, _ = io.WriteString(w, body)
		})
	}
	serve("/{$}", "text/html", `<script type="module" src="page.js"></script>`)
	serve("/page.js", "text/javascript", string(code))
	serve("/game", "text/plain", game.Code())
	routes.HandleFunc("POST /result", func(_ http.ResponseWriter, request *http.Request) {
		var result line
		if err := json.NewDecoder(request.Body).Decode(&result); err != nil {
			result = line{"error": err.Error()}
		}
		select {
		case posted <- result:
		default:
		}
	})
	return routes, nil
}

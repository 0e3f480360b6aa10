package admin

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

const (
	maxListed   = 200
	maxEntities = 1024
	maxKick     = 4 << 10
)

//go:embed page
var page embed.FS

// inspector serves the page, and what it asks for.
type inspector struct {
	server  *server.Server
	options Options
}

type overviewJSON struct {
	State         string  `json:"state"`
	Rooms         int     `json:"rooms"`
	Lobbies       int     `json:"lobbies"`
	Players       int     `json:"players"`
	TickLateP99Ms float64 `json:"tickLateP99Ms"`
	Faults        uint64  `json:"faults"`
	BadPackets    uint64  `json:"badPackets"`
	// These count from the start.
	Ticks    uint64  `json:"ticks"`
	TickMs   float64 `json:"tickMs"`
	LateMs   float64 `json:"lateMs"`
	BytesIn  uint64  `json:"bytesIn"`
	BytesOut uint64  `json:"bytesOut"`

	Listed []activityJSON `json:"listed"`
	More   bool           `json:"more"`
}

type activityJSON struct {
	ID           string  `json:"id"`
	Code         string  `json:"code"`
	Game         string  `json:"game"`
	Sync         string  `json:"sync"`
	Name         string  `json:"name"`
	Players      int     `json:"players"`
	MaxPlayers   int     `json:"maxPlayers"`
	BytesIn      uint64  `json:"bytesIn"`
	BytesOut     uint64  `json:"bytesOut"`
	TickMeanMs   float64 `json:"tickMeanMs"`
	TickWorstMs  float64 `json:"tickWorstMs"`
	TickBudgetMs float64 `json:"tickBudgetMs"`
}

type detailJSON struct {
	activityJSON
	Members []memberJSON `json:"members"`
	// Entities is null while the room is in a slow step.
	Entities    []room.EntityState `json:"entities"`
	EntityCount int                `json:"entityCount"`
}

type memberJSON struct {
	ID        string  `json:"id"`
	UID       string  `json:"uid"`
	Name      string  `json:"name"`
	Away      bool    `json:"away"`
	Spectator bool    `json:"spectator"`
	Hosts     bool    `json:"hosts"`
	PingMs    float64 `json:"pingMs"`
	Loss      float64 `json:"loss"`
	Dropped   int     `json:"dropped"`
}

func (in inspector) route(mux *http.ServeMux) {
	for path, file := range map[string]string{"/{$}": "index.html", "/style.css": "style.css", "/icon.svg": "icon.svg"} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, page, "page/"+file) })
	}
	for _, file := range []string{"main.ts", "plot.ts", "table.ts"} {
		script := sync.OnceValues(func() ([]byte, error) { return compile(file) })
		mux.HandleFunc("GET /"+file, func(w http.ResponseWriter, _ *http.Request) {
			code, err := script()
			if err != nil {
				http.Error(w, err.Error(), http.StatusInternalServerError)
				return
			}
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
			_, _ = w.Write(code) // a page that has gone needs no answer
		})
	}
	mux.HandleFunc("GET /rooms", in.serveOverview)
	mux.HandleFunc("GET /rooms/{room}", in.serveDetail)
	mux.HandleFunc("POST /rooms/{room}/kick", in.serveKick)
}

func compile(file string) ([]byte, error) {
	source, err := page.ReadFile("page/" + file)
	result := api.Transform(string(source), api.TransformOptions{Loader: api.LoaderTS})
	if len(result.Errors) > 0 {
		err = fmt.Errorf("%s: %s", file, result.Errors[0].Text)
	}
	return result.Code, err
}

func (in inspector) serveOverview(w http.ResponseWriter, r *http.Request) {
	listed, more := in.find(r.URL.Query().Get("find")) // first, since it brings the totals up to date
	stats, totals := in.server.Stats(), in.server.Totals()
	o := overviewJSON{State: cmp.Or(in.options.unready(stats), "ready"), Rooms: stats.Rooms, Lobbies: stats.Lobbies, Players: stats.Players,
		TickLateP99Ms: milliseconds(stats.TickLateP99), Faults: totals.Faults, BadPackets: stats.BadPackets,
		TickMs: milliseconds(totals.TickTook.Sum), LateMs: milliseconds(totals.TickLate.Sum), Listed: listed, More: more}
	for _, count := range totals.TickTook.Counts {
		o.Ticks += count
	}
	for _, t := range totals.Traffic {
		o.BytesIn, o.BytesOut = o.BytesIn+t.BytesIn, o.BytesOut+t.BytesOut
	}
	answer(w, o)
}

func (in inspector) find(text string) (listed []activityJSON, more bool) {
	listed, sought := []activityJSON{}, strings.ToLower(strings.TrimSpace(text))
	for a := range in.server.Activities() {
		if !mentions(a, sought) {
			continue
		}
		if len(listed) == maxListed {
			return listed, true
		}
		listed = append(listed, summarise(a))
	}
	return listed, false
}

func mentions(a server.Activity, sought string) bool {
	has := func(text string) bool { return strings.Contains(strings.ToLower(text), sought) }
	return slices.ContainsFunc([]string{a.ID, a.Code, a.Game, a.Sync, a.Name}, has) ||
		slices.ContainsFunc(slices.Concat(a.Players, a.Spectators), func(p server.Player) bool { return has(p.Name) || has(p.UID) })
}

func summarise(a server.Activity) activityJSON {
	return activityJSON{a.ID, a.Code, a.Game, a.Sync, a.Name, len(a.Players), a.MaxPlayers, a.Traffic.BytesIn, a.Traffic.BytesOut,
		milliseconds(a.TickMean), milliseconds(a.TickWorst), milliseconds(a.TickBudget)}
}

func (in inspector) serveDetail(w http.ResponseWriter, r *http.Request) {
	a, err := in.server.Activity(r.PathValue("room"))
	if err != nil {
		fail(w, err)
		return
	}
	d := detailJSON{activityJSON: summarise(a), Members: []memberJSON{}}
	for i, p := range slices.Concat(a.Players, a.Spectators) {
		c := p.Diagnostics
		dropped := c.InputsShed + c.InputsRefused + c.CommandsShed + c.CommandsRefused
		d.Members = append(d.Members, memberJSON{p.ID, p.UID, p.Name, p.Away, i >= len(a.Players), p.Hosts, milliseconds(p.Ping), p.Loss, dropped})
	}
	if d.Entities, d.EntityCount, err = in.server.Entities(a.ID, maxEntities); err == nil && d.Entities == nil {
		d.Entities = []room.EntityState{}
	}
	answer(w, d)
}

func (in inspector) serveKick(w http.ResponseWriter, r *http.Request) {
	var kick struct{ Player, Message string }
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxKick))
	if err != nil || json.Unmarshal(body, &kick) != nil || kick.Player == "" {
		http.Error(w, `the body must be JSON of up to 4 KiB, such as {"player": "p1", "message": "Goodbye"}`, http.StatusBadRequest)
	} else if err := in.server.Kick(r.PathValue("room"), kick.Player, kick.Message); err != nil {
		fail(w, err)
	} else {
		w.WriteHeader(http.StatusNoContent)
	}
}

func fail(w http.ResponseWriter, err error) {
	status := http.StatusBadRequest
	if errors.Is(err, server.ErrNoRoom) || errors.Is(err, server.ErrNoPlayer) {
		status = http.StatusNotFound
	}
	http.Error(w, err.Error(), status)
}

func answer(w http.ResponseWriter, body any) {
	text, err := json.Marshal(body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(text) // a page that has gone needs no answer
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

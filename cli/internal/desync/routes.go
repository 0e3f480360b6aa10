package desync

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/sametick/sametick/cli/internal/object"
	"github.com/sametick/sametick/internal/origin"
	"github.com/sametick/sametick/internal/resim"
	"github.com/sametick/sametick/internal/suggest"
)

const (
	warningEvent    = "script_warning"
	maxDesyncChange = 1 << 10
)

// refusedRequest is an error with a status other than 400.
type refusedRequest struct {
	error
	status int
}

// Route adds the routes, which answer only the server's own pages and programs.
func (d *Checks) Route(routes *http.ServeMux) {
	handle := func(pattern string, answer func(*http.Request, url.Values) (any, error), keys ...string) {
		routes.Handle(pattern, origin.OwnPagesOnly(answerJSON(answer, keys)))
	}
	handle("POST /desync", d.change)
	handle("GET /desync", d.status)
	handle("GET /desync/record", d.record)
	handle("GET /desync/dump", d.dump, "system", "entity", "room")
	handle("GET /events", d.events, "filter")
}

// answerJSON refuses a query with any but these keys.
func answerJSON(answer func(*http.Request, url.Values) (any, error), keys []string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var result any
		query, err := parseQuery(r.URL.RawQuery, keys)
		if err == nil {
			result, err = answer(r, query)
		}
		if err != nil {
			refused, _ := errors.AsType[refusedRequest](err)
			http.Error(w, err.Error(), cmp.Or(refused.status, http.StatusBadRequest))
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		_ = json.NewEncoder(w).Encode(result) // a caller that has gone needs no answer
	}
}

func parseQuery(text string, keys []string) (url.Values, error) {
	query, err := url.ParseQuery(text)
	if err != nil {
		return nil, fmt.Errorf("bad query: %w", err)
	}
	for _, key := range slices.Sorted(maps.Keys(query)) {
		switch {
		case len(keys) == 0:
			return nil, fmt.Errorf("unknown parameter %.64q; this route takes none", key)
		case !slices.Contains(keys, key):
			return nil, fmt.Errorf("unknown parameter %.64q; %s", key, suggest.Hint(fmt.Sprintf("%.64s", key), keys))
		case len(query[key]) > 1:
			return nil, fmt.Errorf("%q is given twice; keep one", key)
		}
	}
	return query, nil
}

type resimSettings struct {
	Resim bool `json:"resim"`
	Depth int  `json:"depth"`
}

func (s *resimSession) settings() resimSettings { return resimSettings{s.on.Load(), s.depth} }

// change starts a new session, or ends the last and keeps what it found.
func (d *Checks) change(r *http.Request, _ url.Values) (any, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxDesyncChange+1))
	if err != nil || len(body) > maxDesyncChange {
		return nil, fmt.Errorf("the body must be JSON of up to %d bytes", maxDesyncChange)
	}
	wanted := resimSettings{Depth: 1}
	keys, err := object.Decode(body, &wanted)
	if err == nil && !slices.Contains(keys, "resim") {
		err = errors.New(`"resim" is missing; send {"resim": true, "depth": 8}, or {"resim": false}`)
	}
	if err = cmp.Or(err, resim.CheckDepth(wanted.Depth)); err != nil {
		return nil, err
	}
	last := d.session.Load()
	if wanted.Resim {
		next := &resimSession{depth: wanted.Depth}
		next.on.Store(true)
		last = d.session.Swap(next)
	}
	last.on.Store(false)
	return d.status(r, nil)
}

func (d *Checks) status(*http.Request, url.Values) (any, error) {
	s := d.session.Load()
	mismatch := s.mismatch.Load()
	return struct {
		resimSettings
		Mismatch *scriptWarning `json:"mismatch"`
	}{s.settings(), mismatch}, nil
}

func (d *Checks) record(*http.Request, url.Values) (any, error) {
	s, mismatches := d.session.Load(), 0
	if s.mismatch.Load() != nil {
		mismatches = 1
	}
	return struct {
		resimSettings
		Checked    int64 `json:"checked"`
		Runs       int64 `json:"runs"`
		Skipped    int64 `json:"skipped"`
		Mismatches int   `json:"mismatches"`
	}{s.settings(), s.checked.Load(), s.runs.Load(), s.skipped.Load(), mismatches}, nil
}

// events lists what the running version was warned of at load, and then in play.
func (d *Checks) events(_ *http.Request, query url.Values) (any, error) {
	if filter := query.Get("filter"); filter != "" && filter != warningEvent {
		return nil, fmt.Errorf("filter is %.64q; the only kind of event is %s", filter, warningEvent)
	}
	good, events := d.playing(), []scriptWarning{}
	for _, p := range good.Warnings {
		events = append(events, scriptWarning{Event: warningEvent, Code: p.Code, Message: p.Message, File: p.File, Line: p.Line})
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, w := range d.warnings {
		if w.rules == good.Rules {
			events = append(events, w)
		}
	}
	return map[string]any{"events": events}, nil
}

func (d *Checks) dump(_ *http.Request, query url.Values) (any, error) {
	w, err := d.roomFor(query.Get("room"))
	if err != nil {
		return nil, refusedRequest{err, http.StatusNotFound}
	}
	answer := make(chan snapshotOrError, 1)
	select {
	case w.asks <- answer:
	case <-time.After(roomSilence):
		return nil, refusedRequest{fmt.Errorf("the room %s has stopped stepping", w.header.ID), http.StatusServiceUnavailable}
	}
	now := <-answer
	if now.err != nil {
		return nil, refusedRequest{now.err, http.StatusConflict}
	}
	dump, err := resim.DumpOf(now.Snapshot, query.Get("system"), query.Get("entity"))
	if err != nil {
		return nil, refusedRequest{err, http.StatusNotFound}
	}
	return struct {
		Room string `json:"room"`
		Tick int    `json:"tick"`
		resim.Dump
	}{w.header.ID, now.Number, dump}, nil
}

// roomFor takes an id or a code. With neither it gives the room of the mismatch, or else the oldest.
func (d *Checks) roomFor(name string) (*watchedRoom, error) {
	rooms, wanted := d.stepping(), name
	if mismatch := d.session.Load().mismatch.Load(); mismatch != nil {
		wanted = cmp.Or(name, mismatch.Room)
	}
	i := slices.IndexFunc(rooms, func(w *watchedRoom) bool {
		return strings.EqualFold(w.header.ID, wanted) || strings.EqualFold(w.header.Code, wanted)
	})
	switch {
	case i < 0 && name != "":
		return nil, fmt.Errorf("there is no room %.64q; it may have closed", name)
	case len(rooms) == 0:
		return nil, errors.New("no room is open; join the game first")
	}
	return rooms[max(i, 0)], nil
}

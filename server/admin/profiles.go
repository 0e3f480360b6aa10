package admin

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strconv"
	"time"
)

const maxSampling = time.Hour

// routeProfiles serves what go tool pprof and go tool trace ask for. It does without net/http/pprof,
// whose import would give every program that links this package the same routes with no token.
func routeProfiles(mux *http.ServeMux) {
	mux.HandleFunc("GET /debug/pprof/{$}", serveProfileIndex)
	mux.HandleFunc("GET /debug/pprof/{name}", serveProfile)
	mux.Handle("GET /debug/pprof/profile", sampler{pprof.StartCPUProfile, pprof.StopCPUProfile, "30"})
	mux.Handle("GET /debug/pprof/trace", sampler{trace.Start, trace.Stop, "1"})
}

func serveProfileIndex(w http.ResponseWriter, _ *http.Request) {
	const link = "<li><a href=\"%s\">%[1]s</a>\n"
	index := "<!doctype html>\n<title>Profiles</title>\n<ul>\n" + fmt.Sprintf(link, "profile?seconds=30") + fmt.Sprintf(link, "trace?seconds=1")
	for _, profile := range pprof.Profiles() {
		index += fmt.Sprintf(link, url.PathEscape(profile.Name())+"?debug=1")
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, index+"</ul>\n") // a page that has gone needs no answer
}

func serveProfile(w http.ResponseWriter, r *http.Request) {
	profile, query := pprof.Lookup(r.PathValue("name")), r.URL.Query()
	debug, err := strconv.ParseUint(cmp.Or(query.Get("debug"), "0"), 10, 8)
	switch {
	case profile == nil:
		http.Error(w, "there is no such profile; /debug/pprof/ lists them", http.StatusNotFound)
		return
	case err != nil:
		http.Error(w, "debug must be 0 for go tool pprof, or 1 or 2 for text", http.StatusBadRequest)
		return
	case query.Has("seconds"):
		http.Error(w, "seconds is for profile and trace; take this one twice, and compare them with go tool pprof -diff_base", http.StatusBadRequest)
		return
	}
	if cmp.Or(query.Get("gc"), "0") != "0" {
		runtime.GC()
	}
	if w.Header().Set("Content-Type", "application/octet-stream"); debug > 0 {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	}
	_ = profile.WriteTo(w, int(debug)) // a caller that has gone needs no answer
}

// sampler records the process for as long as a request asks, or until its caller goes.
type sampler struct {
	start        func(io.Writer) error
	stop         func()
	usualSeconds string
}

func (s sampler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	seconds, err := strconv.ParseFloat(cmp.Or(r.URL.Query().Get("seconds"), s.usualSeconds), 64)
	if err != nil || !(seconds > 0 && seconds <= maxSampling.Seconds()) {
		http.Error(w, fmt.Sprintf("seconds must be above 0 and at most %v", maxSampling.Seconds()), http.StatusBadRequest)
		return
	}
	// The program's own write timeout may be shorter than the sample. Not every writer has one.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Time{})
	w.Header().Set("Content-Type", "application/octet-stream")
	if err := s.start(w); err != nil {
		http.Error(w, "another is being taken; ask again when it has ended", http.StatusConflict)
		return
	}
	defer s.stop()
	select {
	case <-time.After(time.Duration(seconds * float64(time.Second))):
	case <-r.Context().Done():
	}
}

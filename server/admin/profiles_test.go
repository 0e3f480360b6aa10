package admin_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sametick/sametick/server"
	"github.com/sametick/sametick/server/admin"
)

func TestProfilesAreServedOnlyByTheAdminRoutes(t *testing.T) {
	t.Parallel()
	r := start(t, server.Options{}, admin.Options{})
	const gzipped = "\x1f\x8b"
	for path, want := range map[string]struct {
		status int
		part   string
	}{
		"":                     {200, `<a href="heap?debug=1">`},
		"heap?gc=1":            {200, gzipped},
		"goroutine?debug=2":    {200, "TestProfilesAreServedOnlyByTheAdminRoutes"},
		"profile?seconds=0.01": {200, gzipped},
		"trace?seconds=0.01":   {200, " trace\x00"},
		"profile?seconds=NaN":  {400, "above 0"},
		"trace?seconds=3601":   {400, "at most 3600"},
		"heap?seconds=5":       {400, "-diff_base"},
		"heap?debug=yes":       {400, "1 or 2"},
		"hep":                  {404, "no such profile"},
	} {
		if status, body := r.ask("/debug/pprof/"+path, ""); status != want.status || !strings.Contains(body, want.part) {
			t.Errorf("%s gave %d %.80q, want %+v", path, status, body, want)
		}
	}
	if _, pattern := http.DefaultServeMux.Handler(httptest.NewRequest(http.MethodGet, "/debug/pprof/heap", nil)); pattern != "" {
		t.Errorf("the default mux has the route %s", pattern)
	}
}

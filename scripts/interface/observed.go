package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"

	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/server"
	"github.com/sametick/sametick/server/admin"
)

var (
	metricType  = regexp.MustCompile(`(?m)^# TYPE (sametick_\w+) (\w+)$`)
	metricLabel = regexp.MustCompile(`(\w+)="`)
	metricLine  = regexp.MustCompile(`(?m)^(sametick_\w+)\{(.*)\}`)
	// Of the vectors, these hold the words of errors, or a game that the tests may change.
	looseVectors = regexp.MustCompile(`^conformance/(.*-refused|params|module|room)\.json$`)
)

// metrics scrapes a server that has no socket.
func metrics() (facts, error) {
	s, err := server.New(server.Options{Games: []server.Game{{Name: "arena", New: arena.New}}, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	// A metric with labels shows only once it has counted something.
	s.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/join", strings.NewReader(`{"protocol":1}`)))
	routes, err := admin.New(s, admin.Options{})
	if err != nil {
		return nil, err
	}
	scrape, answer := httptest.NewRequest(http.MethodGet, "http://localhost/metrics", nil), httptest.NewRecorder()
	scrape.RemoteAddr = "127.0.0.1:1"
	if routes.ServeHTTP(answer, scrape); answer.Code != http.StatusOK {
		return nil, fmt.Errorf("/metrics answers %d: %s", answer.Code, answer.Body)
	}
	return metricsIn(answer.Body.String()), nil
}

func metricsIn(scrape string) facts {
	found := facts{}
	for _, m := range metricType.FindAllStringSubmatch(scrape, -1) {
		found.add("%s: %s", m[1], m[2])
	}
	for _, m := range metricLine.FindAllStringSubmatch(scrape, -1) {
		for _, label := range metricLabel.FindAllStringSubmatch(m[2], -1) {
			found.add("%s has the label %s", m[1], label[1])
		}
	}
	return found
}

// fixtures digests the stored files, so that one which is written again or deleted is a break.
func fixtures(root string) (facts, error) {
	found, files := facts{}, os.DirFS(root)
	names, err := fs.Glob(files, "conformance/*.json")
	if err != nil {
		return nil, err
	}
	err = fs.WalkDir(files, "compat/testdata", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	for i := 0; err == nil && i < len(names); i++ {
		var text []byte
		if text, err = fs.ReadFile(files, names[i]); !looseVectors.MatchString(names[i]) {
			found.add("%s: %.8x", names[i], sha256.Sum256(text))
		}
	}
	return found, err
}

// sdk has the TypeScript compiler read the package in a folder.
func sdk(script, root string) (facts, error) {
	out, err := output("", "node", script, root)
	return factsIn(out), err
}

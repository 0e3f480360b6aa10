package client_test

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sametick/sametick/client"
)

// frozenNodes answer nothing, but for the one named last. They note when each was asked.
type frozenNodes struct {
	began time.Time
	asked []float64 // seconds
}

func (f *frozenNodes) RoundTrip(r *http.Request) (*http.Response, error) {
	if f.asked = append(f.asked, time.Since(f.began).Seconds()); r.URL.Host == "last" {
		return &http.Response{StatusCode: http.StatusGone, Body: io.NopCloser(strings.NewReader(`{"code":"node_lost"}`))}, nil
	}
	<-r.Context().Done()
	return nil, r.Context().Err()
}

func TestAResumePassesOverFrozenNodesSoonerThanANewJoin(t *testing.T) {
	for token, want := range map[string][]float64{"token": {0, 2, 4}, "": {0, 5, 10}} {
		synctest.Test(t, func(t *testing.T) {
			nodes := &frozenNodes{began: time.Now()}
			_, err := client.Connect(t.Context(), client.Options{URLs: []string{"http://first", "http://second", "http://last"},
				Resume: token, HTTPClient: &http.Client{Transport: nodes}})
			if why, _ := errors.AsType[*client.Error](err); why == nil || why.Code != "node_lost" || !slices.Equal(nodes.asked, want) {
				t.Errorf("with the token %q they were asked at %v s, want %v: %v", token, nodes.asked, want, err)
			}
		})
	}
}

package client_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sametick/sametick/client"
)

// frozenNodes answer nothing, but for the one named slow, which takes 3 s. They note when each was asked.
type frozenNodes struct {
	began time.Time
	asked []string
}

func (f *frozenNodes) RoundTrip(r *http.Request) (*http.Response, error) {
	if f.asked = append(f.asked, fmt.Sprint(r.URL.Host, " ", time.Since(f.began))); r.URL.Host == "slow" {
		select {
		case <-time.After(3 * time.Second):
			return &http.Response{StatusCode: http.StatusGone, Body: io.NopCloser(strings.NewReader(`{"code":"node_lost"}`))}, nil
		case <-r.Context().Done():
		}
	}
	<-r.Context().Done()
	return nil, r.Context().Err()
}

func TestFrozenServersArePassedOverSoonAndASlowOneIsStillHeard(t *testing.T) {
	for _, c := range []struct{ hosts, resume, asked, code string }{
		{"first second slow", "token", "first 0s, second 2s, slow 4s", "node_lost"},
		{"first second slow", "", "first 0s, second 2s, slow 4s", "node_lost"},
		{"slow last", "", "slow 0s, last 2s, slow 7s", "node_lost"},
		{"first last", "", "first 0s, last 2s, first 7s", "unreachable"},
		{"first last", "token", "first 0s, last 2s", "unreachable"},
	} {
		var urls []string
		for host := range strings.FieldsSeq(c.hosts) {
			urls = append(urls, "http://"+host)
		}
		check := func(call string, ask func(*testing.T, *http.Client) error) {
			synctest.Test(t, func(t *testing.T) {
				nodes := &frozenNodes{began: time.Now()}
				err := ask(t, &http.Client{Transport: nodes})
				if why, _ := errors.AsType[*client.Error](err); why == nil || why.Code != c.code || strings.Join(nodes.asked, ", ") != c.asked {
					t.Errorf("%s asked %q and gave %v; want %+v", call, nodes.asked, err, c)
				}
			})
		}
		check("Connect", func(t *testing.T, web *http.Client) error {
			_, err := client.Connect(t.Context(), client.Options{URLs: urls, Resume: c.resume, HTTPClient: web})
			return err
		})
		if c.resume == "" {
			check("ListRooms", func(t *testing.T, web *http.Client) error {
				_, err := client.ListRooms(t.Context(), client.ListOptions{URLs: urls, HTTPClient: web})
				return err
			})
		}
	}
}

package admin_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/relay"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
	"github.com/sametick/sametick/server/admin"
)

const token = "a-token-for-the-tests"

func TestMain(m *testing.M) { servertest.Main(m) }

type rig struct {
	*servertest.Rig
	t      *testing.T
	routes http.Handler
}

func start(t *testing.T, options server.Options, own admin.Options) *rig {
	t.Helper()
	r := &rig{Rig: servertest.Start(t, options), t: t}
	var err error
	if r.routes, err = admin.New(r.Server, own); err != nil {
		t.Fatal(err)
	}
	return r
}

// ask hands the routes a request, which is a POST if it has a body. "From" and "Host" count as headers.
func (r *rig) ask(path, body string, headers ...string) (status int, text string) {
	request, answer := httptest.NewRequest(http.MethodGet, path, strings.NewReader(body)), httptest.NewRecorder()
	if body != "" {
		request.Method = http.MethodPost
	}
	request.Header = http.Header{"From": {"127.0.0.1"}, "Host": {"localhost:7360"}}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.RemoteAddr, request.Host = request.Header.Get("From")+":1000", request.Header.Get("Host")
	r.routes.ServeHTTP(answer, request)
	return answer.Code, strings.TrimSpace(answer.Body.String())
}

type detail struct {
	Code, Sync, Name  string
	Players           int
	BytesIn, BytesOut int
	TickMeanMs        float64
	Members           []struct {
		ID, Name         string
		Spectator, Hosts bool
	}
	Entities []struct{ ID, Kind string }
}

func (r *rig) read(path string, into any) {
	r.t.Helper()
	if status, text := r.ask(path, ""); status != http.StatusOK || json.Unmarshal([]byte(text), into) != nil {
		r.t.Fatalf("%s gives %d %s", path, status, text)
	}
}

// await returns a room once it has been timed, and has carried packets both ways.
func (r *rig) await(code string, also func(detail) bool) (d detail) {
	r.t.Helper()
	defer func() { r.t.Logf("the room was %+v", d) }()
	r.Until("the room is as expected", func() bool {
		d = detail{}
		r.read("/rooms/"+code, &d)
		return d.TickMeanMs > 0 && d.BytesIn > 0 && d.BytesOut > 0 && also(d)
	})
	return d
}

func (r *rig) kick(code string, player any, message string) {
	r.t.Helper()
	if status, text := r.ask("/rooms/"+code+"/kick", fmt.Sprintf(`{"player":"%v","message":%q}`, player, message)); status != http.StatusNoContent {
		r.t.Fatalf("the kick gives %d %s", status, text)
	}
}

func (r *rig) metric(series string) float64 {
	r.t.Helper()
	_, text := r.ask("/metrics", "")
	found := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(series) + ` (.+)$`).FindStringSubmatch(text)
	if found == nil {
		r.t.Fatalf("there is no %s in\n%s", series, text)
	}
	value, _ := strconv.ParseFloat(found[1], 64)
	return value
}

func TestEveryRouteNeedsTheTokenOrLoopbackAndNoOtherSiteCanDriveIt(t *testing.T) {
	t.Parallel()
	open, locked := start(t, server.Options{}, admin.Options{}), start(t, server.Options{}, admin.Options{Token: token, Hosts: []string{"ops.example"}})
	bearer, basic := "Bearer "+token, "Basic "+base64.StdEncoding.EncodeToString([]byte("anyone:"+token))
	for _, c := range []struct {
		rig     *rig
		want    int
		headers []string
	}{
		{open, 200, nil},
		{open, 200, []string{"Origin", "http://localhost:7360"}},
		{open, 403, []string{"From", "192.0.2.1"}},
		{open, 403, []string{"X-Forwarded-For", "192.0.2.1"}},
		{open, 403, []string{"Host", "ops.example"}},
		{open, 403, []string{"Origin", "http://localhost:8000"}},
		{open, 403, []string{"Origin", "null"}},
		{locked, 401, nil},
		{locked, 401, []string{"Authorization", bearer + "x"}},
		{locked, 200, []string{"Authorization", bearer, "From", "192.0.2.1"}},
		{locked, 200, []string{"Authorization", basic, "Host", "OPS.example", "Origin", "https://OPS.example"}},
		{locked, 403, []string{"Authorization", basic, "Host", "other.example"}},
		{locked, 403, []string{"Authorization", basic, "Origin", "https://other.example"}},
	} {
		for _, path := range []string{"/", "/main.ts", "/healthz", "/readyz", "/metrics", "/rooms", "/debug/pprof/", "/debug/pprof/goroutine"} {
			if status, text := c.rig.ask(path, "", c.headers...); status != c.want || strings.Contains(text, token) {
				t.Errorf("%s with %q gives %d %.80q, want %d", path, c.headers, status, text, c.want)
			}
		}
		if status, _ := c.rig.ask("/rooms/NOROOM/kick", `{"player":"p1"}`, c.headers...); status != c.want && (c.want != 200 || status != 404) {
			t.Errorf("a kick with %q gives %d", c.headers, status)
		}
	}
	link, _ := open.ask("/", "", "Sec-Fetch-Site", "cross-site")
	image, _ := open.ask("/debug/pprof/heap", "", "Sec-Fetch-Site", "cross-site")
	if command, _ := open.ask("/debug/pprof/cmdline", ""); link != 200 || image != 403 || command != 404 {
		t.Errorf("another site's link gives %d and its image %d, and the command line %d", link, image, command)
	}
}

func TestAServerIsNotReadyWhileItStartsOrAStepHangsOrOnceItDrains(t *testing.T) {
	t.Parallel()
	freed := make(chan struct{})
	free := sync.OnceFunc(func() { close(freed) })
	defer free()
	var started atomic.Bool
	r := start(t, server.Options{Games: []server.Game{servertest.Game{Trap: func() { <-freed }}.Offer("game")}},
		admin.Options{Starting: func() bool { return !started.Load() }})
	await := func(want string) {
		r.Until("the probes give "+want, func() bool { return fmt.Sprint(r.ask("/healthz", ""))+", "+fmt.Sprint(r.ask("/readyz", "")) == want })
	}
	await("200ok, 503starting")
	started.Store(true)
	await("200ok, 200ok")
	r.Join(client.Options{}).Do("arm", "")
	await("503hung, 503hung")
	if r.metric("sametick_ready") != 0 || r.metric("sametick_hung_steps") != 1 {
		t.Error("the metrics do not show it")
	}
	free()
	await("200ok, 200ok")
	if err := r.Drain(t.Context()); err != nil {
		t.Fatal(err)
	}
	await("200ok, 503draining")
}

func TestARoomIsInspectedAndItsMembersKicked(t *testing.T) {
	t.Parallel()
	for _, model := range []room.Sync{room.Authority, room.Rollback} {
		t.Run(string(model), func(t *testing.T) {
			t.Parallel()
			game := servertest.Game{Settings: room.Config{Sync: model, MaxSpectators: 1}}.Offer("game")
			r := start(t, server.Options{Games: []server.Game{game}}, admin.Options{})
			const name = "<b>Ann</b>\n"
			ann, bob := r.Join(client.Options{Name: name, NewGame: game.New}), r.Join(client.Options{NewGame: game.New, Auth: "bobs-secret"})
			code, resume := ann.Room().Code, bob.ResumeToken()
			fan := r.Join(client.Options{Room: code, Spectate: true, NewGame: game.New})
			r.Join(client.Options{Key: "elsewhere", NewGame: game.New})
			d := r.await(code, func(d detail) bool { return len(d.Members) == 3 })
			if d.Sync != string(model) || d.Players != 2 || d.Members[0].Name != name || !d.Members[2].Spectator || len(d.Entities) != 2 || d.Entities[1].ID != bob.ID() {
				t.Errorf("the room is %+v", d)
			}
			for query, want := range map[string]int{"": 2, "ann%3C": 1, strings.ToLower(code): 1, "nobody": 0} {
				var overview struct{ Listed []detail }
				if r.read("/rooms?find="+query, &overview); len(overview.Listed) != want {
					t.Errorf("%q finds %+v, want %d", query, overview.Listed, want)
				}
			}
			for body, want := range map[string]int{`{"player":"p99"}`: 404, `{`: 400, `{}`: 400, `{"player":"p1","message":"` + strings.Repeat("m", 257) + `"}`: 400} {
				if status, _ := r.ask("/rooms/"+code+"/kick", body); status != want {
					t.Errorf("%.40s gives %d, want %d", body, status, want)
				}
			}

			if _, err := r.Try(client.Options{Room: "NOROOM"}); err == nil {
				t.Error("there is such a room")
			}
			r.kick(code, bob.ID(), "be nice")
			r.kick(code, d.Members[2].ID, "")
			r.Ends(bob, "revoked")
			r.Ends(fan, "revoked")
			if _, err := r.Try(client.Options{Resume: resume, NewGame: game.New}); !strings.Contains(bob.Err().Error(), "be nice") || servertest.Code(err) != "revoked" {
				t.Errorf("the player was told %q, and their resume gives %v", bob.Err(), err)
			}
			r.await(code, func(d detail) bool { return len(d.Members) == 1 && len(d.Entities) == 1 })
			r.Until("the traffic is counted", func() bool {
				return r.metric(`sametick_bytes_total{direction="out",sync="`+string(model)+`"}`) >= float64(d.BytesOut)
			})
			for series, want := range map[string]float64{
				"sametick_rooms": 2, "sametick_players": 2, "sametick_kicks_total": 2, `sametick_joins_total{answer="unknown_room"}`: 1, `sametick_packets_total{direction="in",sync="relay"}`: 0,
			} {
				if got := r.metric(series); got != want {
					t.Errorf("%s is %v, want %v", series, got, want)
				}
			}
			if r.metric("sametick_tick_seconds_count") == 0 || r.metric("sametick_tick_late_seconds_sum") == 0 {
				t.Error("no tick was counted")
			}
			_, shown := r.ask("/rooms/"+code, "")
			for _, secret := range []string{resume, ann.ResumeToken(), "bobs-secret"} {
				if log := r.Log(); strings.Contains(log+shown, secret) || !strings.Contains(log, `msg="player kicked"`) {
					t.Errorf("%q is shown or logged, or the kick is not", secret)
				}
			}
		})
	}
}

func TestALobbyIsInspectedAndItsMembersKicked(t *testing.T) {
	t.Parallel()
	for _, serverHosts := range []bool{true, false} {
		t.Run(fmt.Sprint("the server hosts: ", serverHosts), func(t *testing.T) {
			t.Parallel()
			r := start(t, server.Options{Lobbies: &server.Lobbies{}}, admin.Options{})
			provider := relay.Server{URLs: []string{r.URL}}
			var peers []*relay.Peer
			for _, name := range []string{"Ann", "Bob", "Cy"} {
				p, err := relay.New(relay.Options{Game: relay.Game{Name: "skate", Layout: relay.Layout{Bodies: 1}}, Name: name, UDPAddr: "127.0.0.1:0"})
				if err == nil && peers == nil {
					err = p.Create(t.Context(), provider, relay.LobbyOptions{Name: "Park", Private: true, ServerHosts: serverHosts})
				} else if err == nil {
					err = p.Join(t.Context(), provider, peers[0].Lobby().Code)
				}
				if err != nil {
					t.Fatal(err)
				}
				t.Cleanup(p.Leave)
				peers = append(peers, p)
			}
			code := peers[0].Lobby().Code
			d := r.await(code, func(d detail) bool {
				return len(peers[0].Players()) == 3 && (d.Members[1].Name == "Bob") == serverHosts && (d.Members[0].Hosts || d.Members[1].Hosts || d.Members[2].Hosts) != serverHosts
			})
			if d.Sync != "relay" || d.Name != "Park" || d.Players != 3 {
				t.Errorf("the lobby is %+v", d)
			}
			for left, p := range []*relay.Peer{peers[1], peers[0]} { // a guest, and then any host
				r.kick(code, p.ID(), "")
				r.Until("they are out", func() bool { return p.Err() != nil && len(peers[2].Players()) == 2-left })
				if why, _ := errors.AsType[*relay.Error](p.Err()); why.Code != "revoked" {
					t.Errorf("the peer was told %v", why)
				}
			}
			r.await(code, func(d detail) bool { return d.Players == 1 && peers[2].Err() == nil })
			r.Until("the traffic is counted", func() bool {
				return r.metric(`sametick_bytes_total{direction="in",sync="relay"}`) >= float64(d.BytesIn)
			})
		})
	}
}

func TestAProgramsOwnMetricsAndTheFaultsAreServed(t *testing.T) {
	t.Parallel()
	own := prometheus.NewCounter(prometheus.CounterOpts{Name: "studio_sales_total"})
	own.Add(3)
	r := start(t, server.Options{}, admin.Options{Collectors: []prometheus.Collector{own}})
	r.Join(client.Options{}).Do("fail", "")
	r.Until("the fault is counted", func() bool { return r.metric("sametick_faults_total") == 1 })
	if runtime.GC(); r.metric("studio_sales_total") != 3 || r.metric("go_goroutines") == 0 || r.metric("go_gc_heap_live_bytes") == 0 {
		t.Error("a metric is wrong")
	}
	if _, err := admin.New(r.Server, admin.Options{Collectors: []prometheus.Collector{own, own}}); err == nil {
		t.Error("a metric was taken twice")
	}
}

func TestTheListStopsAt200AndASearchReachesTheRest(t *testing.T) {
	t.Parallel()
	r := start(t, server.Options{Lobbies: &server.Lobbies{}}, admin.Options{})
	for n := range 201 {
		body := fmt.Sprintf(`{"protocol":1,"game":"skate","bodies":1,"name":"park %d"}`, n)
		r.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/lobbies/create", strings.NewReader(body)))
	}
	var all, last struct {
		Listed []detail
		More   bool
	}
	r.read("/rooms", &all)
	r.read("/rooms?find=park+200", &last)
	if len(all.Listed) != 200 || !all.More || len(last.Listed) != 1 || last.More {
		t.Errorf("%d are listed, with more: %v; and the search gives %+v", len(all.Listed), all.More, last)
	}
}

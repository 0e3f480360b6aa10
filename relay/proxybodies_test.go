package relay_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/relay"
	"github.com/sametick/sametick/sim/physics"
)

func ballParts(n int) []physics.BodySpec {
	return slices.Repeat([]physics.BodySpec{{Shape: physics.Shape{Radius: 0.5}}}, n)
}

func TestAContactWithTheLastOfNineRemoteActorsMovesTheLocalBody(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	layout := relay.Layout{Bodies: 33}
	peers, invitation := make([]*relay.Peer, 10), ""
	for i := range peers {
		peer, err := relay.New(relay.Options{Game: relay.Game{Name: "contact", Layout: layout}, UDPAddr: "127.0.0.1:0"})
		check(err)
		t.Cleanup(peer.Leave)
		if peers[i] = peer; i == 0 {
			invitation, err = peer.HostDirect(relay.DirectOptions{})
		} else {
			err = peer.JoinDirect(t.Context(), invitation)
		}
		check(err)
	}
	world, err := physics.New3D(physics.Options{Gravity: &physics.Vec3{}})
	check(err)
	ball, err := world.AddBody(ballParts(1)[0])
	check(err)

	// Each stands 3 m aside. Only the last one's last body touches, from the left and moving right.
	me, last, state := peers[0], peers[9], layout.NewState()
	var proxies []relay.Proxy
	for arrived, deadline := 0, time.Now().Add(time.Minute); arrived < 9 || len(proxies) == 0; time.Sleep(10 * time.Millisecond) {
		if arrived = 0; time.Now().After(deadline) {
			t.Fatal("the nine did not all arrive")
		}
		for _, other := range peers[1:] {
			state.Bodies = slices.Repeat([]relay.Body{{Pose: relay.Pose{Position: relay.Vec{2: 3}}, Velocity: relay.Vec{2}}}, 33)
			if other == last {
				state.Bodies[32].Position = relay.Vec{-0.99}
			}
			if check(other.Publish(state)); me.Sample(other.ID(), state) {
				arrived++
			}
		}
		proxies = me.Proxies([]relay.Body{{}}, nil)
	}
	proxyBodies := relay.NewProxyBodies(world, ballParts(33))
	check(proxyBodies.Update(proxies))
	world.Step()

	events := world.AppendContactEvents(nil)
	if len(proxies) != 1 || len(events) != 1 {
		t.Fatalf("there are %d proxies and %d contacts, want one of each", len(proxies), len(events))
	}
	if touched, _ := proxyBodies.ProxyOf(max(events[0].A, events[0].B)); touched.ID != last.ID() || touched.Index != 32 {
		t.Errorf("it touched %+v", touched)
	}
	// Equal masses share the speed, and any overlap adds to it.
	moved, err := relay.CaptureBody(world, ball)
	if check(err); moved.Velocity[0] < 0.9 || moved.Position[0] < 0.01 {
		t.Errorf("the local body is %+v", moved)
	}
}

func TestProxyBodiesFollowTheirProxiesAndTakeWhateverTheWireAllows(t *testing.T) {
	world, err := physics.New3D(physics.Options{})
	if err != nil {
		t.Fatal(err)
	}
	proxyBodies := relay.NewProxyBodies(world, ballParts(1))
	proxy := func(id int, x, speed float64) relay.Proxy {
		return relay.Proxy{ID: id, Key: id, Body: relay.Body{Pose: relay.Pose{Position: relay.Vec{x}}, Velocity: relay.Vec{speed}, Spin: relay.Vec{speed}}}
	}
	for _, c := range []struct {
		proxies []relay.Proxy
		want    []relay.Vec // each body's x, speed and spin after a step
	}{
		{[]relay.Proxy{proxy(1, 0, 0), proxy(2, 0.5, 0)}, []relay.Vec{{0}, {0.5}}},
		{[]relay.Proxy{proxy(1, 3, 65536), proxy(4, 2e6, 0)}, []relay.Vec{{3 + 500.0/60, 500, 200}}},
		{nil, nil},
	} {
		if err := proxyBodies.Update(c.proxies); err != nil {
			t.Fatal(err)
		}
		world.Step()
		var got []relay.Vec
		for _, handle := range world.AppendBodies(nil) {
			b, _ := relay.CaptureBody(world, handle)
			got = append(got, relay.Vec{b.Position[0] + b.Position[1], b.Velocity[0], b.Spin[0]})
		}
		// A step holds a body a thousandth under the world's limits.
		near := func(a, b relay.Vec) bool {
			return max(math.Abs(a[0]-b[0]), math.Abs(a[1]-b[1]), math.Abs(a[2]-b[2])) < 0.002
		}
		if !slices.EqualFunc(got, c.want, near) {
			t.Errorf("the world has %v, want %v", got, c.want)
		}
	}
	if err := proxyBodies.Update([]relay.Proxy{{Index: 1}}); err == nil || !strings.Contains(err.Error(), "body 1 has no part") {
		t.Errorf("got %v", err)
	}
}

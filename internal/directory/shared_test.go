package directory_test

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/redistest"
	"github.com/sametick/sametick/lobby/redis"
)

func eachShared(t *testing.T, test func(t *testing.T, d directory.Shared)) {
	t.Parallel()
	t.Run("memory", func(t *testing.T) { t.Parallel(); test(t, &directory.Memory{}) })
	t.Run("redis", func(t *testing.T) {
		t.Parallel()
		d, err := redis.Open(redistest.Start(t).URL)
		if err != nil {
			t.Fatal(err)
		}
		defer d.Close()
		test(t, d.(directory.Shared))
	})
}

func renew(t *testing.T, d directory.Shared, r directory.Renewal) []directory.Node {
	t.Helper()
	nodes, err := d.Renew(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return nodes
}

func begin(id string, rooms int, held ...string) directory.Renewal {
	return directory.Renewal{Node: directory.Node{ID: id, Load: directory.Load{Rooms: rooms}}, Serial: 1, Whole: true, Held: held}
}

func is(t *testing.T, want string) func(string, error) {
	return func(got string, err error) {
		t.Helper()
		if got != want || err != nil {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestANameHasOneHolderWhoAloneFreesIt(t *testing.T) {
	eachShared(t, func(t *testing.T, d directory.Shared) {
		ctx := t.Context()
		renew(t, d, begin("a", 0, "x"))
		renew(t, d, begin("b", 0, "x", "y"))
		is(t, "a")(d.Claim(ctx, "b", "x", false))
		is(t, "a")(d.Claim(ctx, "b", "x", true))
		renew(t, d, directory.Renewal{Node: directory.Node{ID: "a"}, Serial: 2, Freed: []string{"x"}})
		is(t, "b")(d.Holder(ctx, "a", "x"))
		renew(t, d, directory.Renewal{Node: directory.Node{ID: "b"}, Serial: 2, Freed: []string{"x"}})
		is(t, "")(d.Claim(ctx, "a", "x", false))
		if _, err := d.Renew(ctx, directory.Renewal{Node: directory.Node{ID: "b"}, Serial: 4}); !errors.Is(err, directory.ErrLapsed) {
			t.Errorf("a renewal after a lost one gave %v", err)
		}
		renew(t, d, begin("b", 0))
		is(t, "")(d.Holder(ctx, "b", "y"))
		is(t, "")("", d.Leave(ctx, "a"))
		is(t, "")(d.Holder(ctx, "b", "x"))
	})
}

func TestANodeThatStopsRenewingLosesItsLeaseAndItsNames(t *testing.T) {
	eachShared(t, func(t *testing.T, d directory.Shared) {
		began := time.Now()
		renew(t, d, begin("a", 0, "x"))
		for len(renew(t, d, begin("b", 0))) == 2 && time.Since(began) < time.Minute {
			time.Sleep(50 * time.Millisecond)
		}
		if took := time.Since(began); took < directory.Lease-10*time.Millisecond {
			t.Errorf("the lease ran out after %v", took)
		}
		is(t, "")(d.Holder(t.Context(), "b", "x"))
		if _, err := d.Claim(t.Context(), "a", "x", false); !errors.Is(err, directory.ErrLapsed) {
			t.Errorf("its claim gave %v", err)
		}
	})
}

func TestPlacementCountsRoomsThatHaveYetToArrive(t *testing.T) {
	eachShared(t, func(t *testing.T, d directory.Shared) {
		renew(t, d, begin("a", 4))
		renew(t, d, begin("b", 0))
		among, placed := []string{"gone", "a", "b"}, map[string]int{}
		for i := range 8 {
			node, _ := d.Place(t.Context(), fmt.Sprint(i), among)
			placed[node]++
		}
		if !maps.Equal(placed, map[string]int{"a": 2, "b": 6}) {
			t.Errorf("eight rooms went to %v", placed)
		}
		renew(t, d, directory.Renewal{Node: directory.Node{ID: "b", Load: directory.Load{Rooms: 3}}, Serial: 2, Arrived: []string{"0", "1", "2", "3"}})
		is(t, "b")(d.Place(t.Context(), "8", among))
		is(t, "")(d.Place(t.Context(), "9", among[:1]))
	})
}

func TestABadRedisAddressIsRefusedWithoutItsPassword(t *testing.T) {
	for _, address := range []string{"redis://:hunter2@a b", "http://:hunter2@host", ":hunter2@host"} {
		if _, err := redis.Open(address); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", address, err)
		}
	}
}

package pellets

import (
	"strconv"
	"testing"

	"github.com/sametick/sametick/room"
)

func TestAViewHoldsAboutTenPlayersAnd250PelletsThatAreEatenAndGrowBack(t *testing.T) {
	game := &Game{Scale: 1}
	r, err := room.New(game, room.Header{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	var joining, walking room.Frame
	for i := range Players {
		id := "p" + strconv.Itoa(i)
		joining.Joins = append(joining.Joins, room.Join{ID: id})
		walking.Turns = append(walking.Turns, room.Turn{Player: id, Inputs: []room.Input{{MoveX: float32(1 - i%2*2)}}})
	}
	r.Step(&joining)
	for range 2 * regrowTicks {
		if faults := r.Step(&walking).Faults; len(faults) > 0 {
			t.Fatal(faults)
		}
	}
	all, seen, eaten := r.Entities(), map[string]int{}, 0
	for _, body := range all {
		if body.Kind != "player" {
			continue
		}
		eaten += int(body.Flags)
		for _, other := range all {
			if other.Position().Sub(body.Position()).Length() <= viewRadius {
				seen[other.Kind]++
			}
		}
	}
	if players, pellets := seen["player"]/Players, seen["pellet"]/Players; players < 9 || players > 14 || pellets < 230 || pellets > 300 {
		t.Errorf("the mean view holds %d players and %d pellets", players, pellets)
	}
	if waiting := len(game.Eaten); waiting == 0 || eaten <= waiting || len(all) != Players+pelletCount-waiting {
		t.Errorf("%d pellets were eaten, %d are growing back, and the room holds %d entities", eaten, waiting, len(all))
	}
}

package main

import (
	"testing"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

func TestTheStepGivesTheVectorsThatItsTwinIsHeldTo(t *testing.T) {
	roomtest.Vectors(t, "testdata/stride.json", newCourse().Config(), stride, room.Fields{Kind: "player", X: 19, HP: 100})
}

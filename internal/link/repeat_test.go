package link_test

import (
	"strings"
	"testing"
)

func TestARepeatedMessageOutrunsItsLossAndArrivesOnce(t *testing.T) {
	a, b, _ := pair(t, 0)
	a.Queue([]byte("shoot"))
	a.sends("") // lost
	a.Repeat()
	b.gets(a.sends(""), "message shoot")
	a.Repeat()
	b.gets(a.sends(""))
	a.gets(b.sends(""), "delivered 2", "delivered 3")
	a.Repeat()
	a.isDue(false)
}

func TestOnlyTheOldestFewBytesAreRepeated(t *testing.T) {
	a, b, _ := pair(t, 0)
	for _, message := range []string{"shoot", strings.Repeat("chat", 100)} {
		a.Queue([]byte(message))
		a.sends("") // lost
	}
	a.Repeat()
	b.gets(a.sends(""), "message shoot")
	a.isDue(false)
}

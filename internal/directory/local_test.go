package directory_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/sametick/sametick/internal/directory"
)

func Example() {
	d := directory.NewLocal()
	for i, code := range []string{"1111", "2222", "3333", "4444"} {
		d.Claim(directory.Entry{Kind: directory.Lobby, Game: "skate", ID: "id" + code, Code: code, Opened: 100, Unlisted: i == 1})
	}
	for entry := range d.After(directory.Lobby, "skate", 100) {
		fmt.Println(entry.Code, entry.Opened, entry.Unlisted)
	}
	// Output:
	// 2222 101 true
	// 3333 102 false
	// 4444 103 false
}

func TestANameHasOneHolderUntilItIsReleased(t *testing.T) {
	d := directory.NewLocal()
	first := directory.Entry{Kind: directory.Room, Game: "a", ID: "id", Code: "CODE", Key: "key", Opened: 1}
	rivals := []directory.Entry{
		{Kind: directory.Room, Game: "b", ID: "ID", Code: "c1", Opened: 2},
		{Kind: directory.Room, Game: "b", ID: "i2", Code: "code", Opened: 3},
		{Kind: directory.Room, Game: "a", ID: "i3", Code: "c3", Key: "key", Opened: 4},
	}
	otherKind, otherGame := first, directory.Entry{Kind: directory.Room, Game: "b", ID: "i4", Code: "c4", Key: "key", Opened: 1}
	if otherKind.Kind = directory.Lobby; !d.Claim(first) || !d.Claim(otherKind) || !d.Claim(otherGame) {
		t.Fatal("names are scoped by kind, and keys by game")
	}
	if i := slices.IndexFunc(rivals, d.Claim); i >= 0 {
		t.Errorf("%+v took a name that is held", rivals[i])
	}
	d.Renew(directory.Room, "id", 7)
	byCode, _ := d.Find(directory.Room, "code")
	if byKey, _ := d.Keyed(directory.Room, "a", "key"); byCode.Players != 7 || byKey.ID != "id" {
		t.Errorf("the code finds %+v, and the key %+v", byCode, byKey)
	}
	d.Release(directory.Room, "id")
	for _, e := range rivals {
		if !d.Claim(e) {
			t.Errorf("%+v is refused a name that is free", e)
		}
	}
	var ids []string
	for _, e := range d.All(directory.Room) {
		ids = append(ids, e.ID)
	}
	if want := []string{"i4", "ID", "i2", "i3"}; !slices.Equal(ids, want) {
		t.Errorf("the rooms are %v, want %v", ids, want)
	}
}

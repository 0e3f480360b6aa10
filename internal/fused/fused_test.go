package fused

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestPlantedOperationsAreFoundByLineAlsoFromTheCache(t *testing.T) {
	want := []string{"planted.go:4", "planted.go:5", "planted.go:6", "planted.go:7", "planted.go:8"}
	for _, build := range []string{"first", "cached"} {
		places, err := Find(t.Context(), "", "./testdata/planted", "./testdata/rounded")
		if err != nil {
			t.Fatal(err)
		}
		for i, place := range places {
			places[i] = filepath.Base(place)
		}
		if !slices.Equal(places, want) {
			t.Errorf("the %s build found %v, want %v", build, places, want)
		}
	}
}

func TestARoundedProductPasses(t *testing.T) {
	if places, err := Find(t.Context(), "", "./testdata/rounded"); err != nil || len(places) > 0 {
		t.Errorf("got %v, %v; want nothing", places, err)
	}
}

func TestAMissingPackageIsAnErrorAndNotAPass(t *testing.T) {
	if _, err := Find(t.Context(), "", "./testdata/absent"); err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("got %v, want an error that names the package", err)
	}
}

package spatial_test

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/sametick/sametick/internal/spatial"
)

// dice is the generator of sdk/behavior/spatial.test.ts.
type dice uint32

func (d *dice) below(n int) int {
	*d = *d*1664525 + 1013904223
	return int(*d>>8) % n
}

// points lie on a lattice for an even seed, so that ties are common. One in 50 numbers is not finite.
func (d *dice) points(count int, lattice bool) []float32 {
	points := make([]float32, 3*count)
	for i := range points {
		if points[i] = float32(float64(d.below(20001)-10000) / 997); lattice {
			points[i] = float32(d.below(9) - 4)
		}
		if odd := d.below(150); odd < 3 {
			points[i] = float32([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[odd])
		}
	}
	return points
}

type trial struct {
	from, to, directions []float32
	shapes               []float64
	excluded             []int32
	reach                float64
}

func trialOf(seed int) trial {
	d, lattice := dice(seed), seed%2 == 0
	questions, items := d.below(40), d.below(120)
	c := trial{from: d.points(questions, lattice), to: d.points(items, lattice), directions: d.points(questions, lattice)}
	c.reach = []float64{0, 1, 3, 7.5, math.Inf(1)}[d.below(5)]
	for range items {
		sort, offset, wide := float64(d.below(2)), float64(d.below(3))/2, float64(d.below(5))/4
		c.shapes = append(c.shapes, sort, 0, offset, -offset, wide, wide+(1-sort)/2, wide+float64(d.below(3))/2)
	}
	for range questions {
		c.excluded = append(c.excluded, int32(d.below(items+1)-1))
	}
	return c
}

func (c trial) answers(x *spatial.Index) (nearest, hits []int32, distances []float64) {
	nearest, hits, distances = make([]int32, len(c.excluded)), slices.Clone(c.excluded), make([]float64, len(c.excluded))
	x.NearestMany(c.from, c.to, c.reach, nearest)
	x.CastRays(c.to, c.shapes, spatial.Rays{Origins: c.from, Directions: c.directions, Range: c.reach}, hits, distances)
	return nearest, hits, distances
}

func at(points []float32, i int) [3]float64 {
	return [3]float64{float64(points[3*i]), float64(points[3*i+1]), float64(points[3*i+2])}
}

func TestNearestIsWhatBruteForceFinds(t *testing.T) {
	var x spatial.Index
	for seed := range 400 {
		c := trialOf(seed)
		nearest, _, _ := c.answers(&x)
		for k, got := range nearest {
			want, least := -1, math.Inf(1)
			for i := range len(c.to) / 3 {
				square := 0.0
				for axis, p := range at(c.from, k) {
					apart := at(c.to, i)[axis] - p
					square += float64(apart * apart)
				}
				if square < least && square <= c.reach*c.reach {
					want, least = i, square
				}
			}
			if int(got) != want {
				t.Fatalf("seed %d: point %d is nearest to %d, not %d", seed, k, want, got)
			}
		}
	}
}

// outside is how far a point is from a shape, by a formula that knows no rays.
func (c trial) outside(i int, p [3]float64) float64 {
	row := c.shapes[spatial.ShapeRow*i:]
	for axis := range p {
		p[axis] = math.Abs(p[axis] - at(c.to, i)[axis] - row[1+axis])
	}
	if row[0] == spatial.Box {
		return max(p[0]-row[4], p[1]-row[5], p[2]-row[6])
	}
	return math.Hypot(math.Hypot(p[0], p[1]), max(0, p[2]-(row[6]-row[4]))) - row[4]
}

func TestARayHitsTheFirstShapeThatItEnters(t *testing.T) {
	var x spatial.Index
	struck := 0
	for seed := range 60 {
		c := trialOf(seed)
		_, hits, distances := c.answers(&x)
		for k, got := range hits {
			ray := spatial.Rays{Origins: c.from[3*k : 3*k+3], Directions: c.directions[3*k : 3*k+3], Range: c.reach}
			want, least := int32(-1), math.Inf(1)
			for i := range int32(len(c.to) / 3) {
				hit, distance := []int32{-1}, []float64{0}
				x.CastRays(c.to[3*i:3*i+3], c.shapes[spatial.ShapeRow*i:], ray, hit, distance)
				if hit[0] == 0 && distance[0] < least && i != c.excluded[k] {
					want, least = i, distance[0]
				}
			}
			if got != want || got >= 0 && distances[k] != least {
				t.Fatalf("seed %d: ray %d hit %d at %v; one shape at a time it hits %d at %v", seed, k, got, distances[k], want, least)
			}
			o, d := at(c.from, k), at(c.directions, k)
			along := func(distance float64) [3]float64 {
				distance /= math.Hypot(math.Hypot(d[0], d[1]), d[2])
				return [3]float64{o[0] + d[0]*distance, o[1] + d[1]*distance, o[2] + d[2]*distance}
			}
			if got >= 0 {
				if struck++; c.outside(int(got), along(least)) > 1e-6 {
					t.Fatalf("seed %d: ray %d hit %d outside it", seed, k, got)
				}
			}
			for distance := 0.0; distance < min(least, c.reach, 10)-1e-6; distance += 0.25 {
				for i := range len(c.to) / 3 {
					if i != int(c.excluded[k]) && c.outside(i, along(distance)) < -1e-6 && !math.IsInf(d[0]+d[1]+d[2], 0) {
						t.Fatalf("seed %d: ray %d is inside %d at %v, before its hit", seed, k, i, distance)
					}
				}
			}
		}
	}
	if struck < 200 {
		t.Errorf("only %d rays hit anything", struck)
	}
}

// The SDK's test reads the same file.
func TestSeededRunsGiveTheSDKsBits(t *testing.T) {
	var want struct {
		Seeds  int
		SHA256 string
	}
	text, err := os.ReadFile("testdata/runs.json")
	if err != nil || json.Unmarshal(text, &want) != nil {
		t.Fatal("testdata/runs.json cannot be read", err)
	}
	var x spatial.Index
	sum := sha256.New()
	for seed := range want.Seeds {
		nearest, hits, distances := trialOf(seed).answers(&x)
		for _, answer := range []any{nearest, hits, distances} {
			_ = binary.Write(sum, binary.LittleEndian, answer) // a hash takes all
		}
	}
	if got := hex.EncodeToString(sum.Sum(nil)); got != want.SHA256 {
		t.Errorf("the answers hash to %s", got)
	}
}

func TestWorkGrowsLittleFasterThanTheItemsAndStopsAtItsLimit(t *testing.T) {
	work := func(count, limit int) int {
		d, x := dice(1), spatial.Index{Limit: limit}
		points := make([]float32, 6*count)
		for i := range points {
			points[i] = float32(d.below(1 << 20))
		}
		x.NearestMany(points[:3*count], points[3*count:], math.Inf(1), make([]int32, count))
		return x.Work
	}
	if few, many := work(1000, 0), work(10000, 0); many > 14*few {
		t.Errorf("ten times the points took %d, against %d", many, few)
	}
	if limited := work(1000, 20000); limited > 20010 || limited >= work(1000, 0) {
		t.Errorf("a limit of 20000 let it do %d", limited)
	}
}

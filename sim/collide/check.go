package collide

import (
	"fmt"
	"math"
)

// The most solids that a world may have.
const (
	MaxBoxes = 65536
	MaxRamps = 8192
)

// The columns of a row. The first three are the mins.
const (
	columnMinZ = 2
	columnMaxX = 3
	columnMaxZ = 5
	columnAxis = 6
	columnLo   = 7
	columnHi   = 8
)

var columnNames = [...]string{"minX", "minY", "minZ", "maxX", "maxY", "maxZ", "axis", "lo", "hi"}

// list is one of a Spec's two.
type list struct {
	name        string
	width, most int
}

var (
	boxList  = list{"boxes", len(Box{}), MaxBoxes}
	rampList = list{"ramps", len(Ramp{}), MaxRamps}
)

func (s Spec) check() error {
	if err := boxList.checkCount(uint64(len(s.Boxes))); err != nil {
		return err
	}
	for i := range s.Boxes {
		if err := boxList.checkRow(i, s.Boxes[i][:]); err != nil {
			return err
		}
	}
	if err := rampList.checkCount(uint64(len(s.Ramps))); err != nil {
		return err
	}
	for i := range s.Ramps {
		if err := rampList.checkRow(i, s.Ramps[i][:]); err != nil {
			return err
		}
	}
	return nil
}

func (l list) checkCount(count uint64) error {
	if count > uint64(l.most) {
		return fmt.Errorf("world: %s has %d rows; it may have %d", l.name, count, l.most)
	}
	return nil
}

func (l list) checkRow(index int, row []float64) error {
	for column, value := range row {
		if rule := broken(row, column); rule != "" {
			return l.refuse(index, column, value, rule)
		}
	}
	if len(row) == rampList.width && row[columnMaxZ] != max(row[columnLo], row[columnHi]) {
		return l.refuse(index, columnMaxZ, row[columnMaxZ], "the higher of lo and hi")
	}
	return nil
}

// broken returns the rule that a value breaks, given that those before it break none.
func broken(row []float64, column int) string {
	switch value := row[column]; {
	case !(math.Abs(value) <= math.MaxFloat32) || float64(float32(value)) != value:
		return "a finite float32, such as a whole number, a half or a quarter"
	case column >= columnMaxX && column <= columnMaxZ && value <= row[column-columnMaxX]:
		return "above " + columnNames[column-columnMaxX]
	case column == columnAxis && value != 0 && value != 1:
		return "0 or 1"
	case column >= columnLo && value < row[columnMinZ]:
		return "at or above minZ"
	}
	return ""
}

func (l list) refuse(index, column int, value any, rule string) error {
	return fmt.Errorf("world: %s[%d][%d] (%s) is %v; it must be %s", l.name, index, column, columnNames[column], value, rule)
}

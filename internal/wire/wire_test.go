package wire

import (
	"encoding/hex"
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestWritesGiveTheBytesWorkedOutOnPaper(t *testing.T) {
	for _, c := range []struct {
		write func(*Writer)
		bits  int
		want  string
	}{
		{func(w *Writer) { w.Bool(true); w.Bits(0xabc, 12) }, 13, "7915"},
		{func(w *Writer) { w.Low(0x1234, 8) }, 8, "34"},
		{func(w *Writer) { w.Uint(0) }, 1, "01"},
		{func(w *Writer) { w.Uint(5) }, 5, "14"},     // 6 is 1|10: two zeros, a one, then 10
		{func(w *Writer) { w.Long(5) }, 8, "82"},     // 2 in six bits, then 10
		{func(w *Writer) { w.Delta(6, 7) }, 3, "02"}, // -1 is 1 in the smallest size
		{func(w *Writer) { w.Delta(1, math.MaxUint32) }, 10, "1100"},
		{func(w *Writer) { w.Delta(1<<31, 0) }, 36, "ffffffff0f"},
		{func(w *Writer) { w.Text("A") }, 11, "0a02"},
		{func(w *Writer) { w.Bits(0xffff, 16); w.Truncate(3) }, 3, "07"},
	} {
		var w Writer
		if c.write(&w); w.Len() != c.bits || hex.EncodeToString(w.Bytes()) != c.want {
			t.Errorf("got %d bits, %x; want %d, %s", w.Len(), w.Bytes(), c.bits, c.want)
		}
	}
}

type record struct {
	On         bool
	Word, Base uint32
	Number     uint64
	Width      uint8
	Text       string
}

func (c record) parts() (width int, run uint64, number int) {
	width = int(c.Width) % (maxRun + 1)
	return width, c.Number & (1<<width - 1), int(c.Number % (1<<maxNumberBits - 1))
}

func (c record) write(w *Writer) {
	width, run, number := c.parts()
	w.Bool(c.On)
	w.Bits(run, width)
	w.Uint(number)
	w.Long(number)
	w.Delta(c.Word, c.Base)
	w.Text(c.Text)
}

func (c record) isNext(r *Reader) bool {
	width, run, number := c.parts()
	return r.Bool() == c.On && r.Bits(width) == run && r.Uint() == number && r.Long() == number &&
		c.Base+r.Delta() == c.Word && r.Text(len(c.Text)) == c.Text && r.OK()
}

func TestWhatIsWrittenOrCopiedIsReadBackUnlessCutOff(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		records := rapid.SliceOfN(rapid.Make[record](), 1, 10).Draw(t, "records")
		var source, w Writer
		w.Bits(1<<maxRun-1, maxRun) // a writer is used again, over its old bits
		w.Truncate(0)
		for _, c := range records {
			from := source.Len()
			c.write(&source)
			w.Copy(&source, from, source.Len())
		}
		whole, cut, readCut := NewReader(w.Bytes()), NewReader(w.Bytes()[:len(w.Bytes())-1]), true
		for _, c := range records {
			if readCut = c.isNext(&cut); !c.isNext(&whole) {
				t.Fatalf("%+v did not come back", c)
			}
		}
		if !whole.Done() || readCut || cut.Done() {
			t.Fatalf("the whole is done: %v; the cut-off was read: %v", whole.Done(), readCut)
		}
	})
}

func TestAReaderThatFailedYieldsZeros(t *testing.T) {
	for name, read := range map[string]func(*Reader){
		"a text past its limit":  func(r *Reader) { r.Text(0) },
		"a number past 52 bits":  func(r *Reader) { r.Bits(8); r.Long() },
		"a caller's own finding": (*Reader).Fail,
	} {
		r := NewReader([]byte{0x0a, 52, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff})
		if read(&r); r.OK() || r.Bits(8) != 0 || r.Uint() != 0 || r.Delta() != 0 || r.Text(9) != "" {
			t.Errorf("the reader went on after %s", name)
		}
	}
}

func TestACounterIsRebuiltAcrossItsWrap(t *testing.T) {
	for _, near := range []int{0, 200, 255, 256, 1<<40 - 3} {
		for want := near - 128; want < near+128; want++ {
			if got := Expand(want&0xff, 8, near); got != want {
				t.Fatalf("near %d, %d came back as %d", near, want, got)
			}
		}
	}
}

func TestQuantisingRoundsHalvesUpAndRefusesWhatDoesNotFit(t *testing.T) {
	for v, want := range map[float32]float32{0.1: 0, 0.125: 0.25, -0.125: 0, -0.2: -0.25, 1 << 28: 1 << 28} {
		if steps, ok := Quantise(v, 0.25); !ok || Dequantise(steps, 0.25) != want {
			t.Errorf("%v is %d quarters, want %v", v, steps, want)
		}
	}
	for _, v := range []float64{1e9, -1e9, math.Inf(1), math.NaN()} {
		if _, ok := Quantise(float32(v), 0.25); ok {
			t.Errorf("%v fitted", v)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte{0x14, 0x82, 0x0a, 0x02, 0xff}, []byte{0, 1, 2, 3})
	f.Add(make([]byte, 20), []byte{0, 3})
	f.Fuzz(func(t *testing.T, packet, calls []byte) {
		r, w := NewReader(packet), Writer{}
		for _, call := range calls {
			switch width := int(call/4) % (maxRun + 1); call % 4 {
			case 0:
				w.Uint(r.Uint())
			case 1:
				w.Long(r.Long())
			case 2:
				w.Text(r.Text(width))
			default:
				w.Bits(r.Bits(width), width)
			}
		}
		// These have one spelling each, so what was read is written back the same.
		if again, original := NewReader(w.Bytes()), NewReader(packet); r.OK() {
			for i := range w.Len() {
				if again.Bool() != original.Bool() {
					t.Fatalf("bit %d differs", i)
				}
			}
		}
		if r.Delta(); r.at > 8*len(packet) {
			t.Fatal("it read past the end")
		}
	})
}

package main

import (
	"encoding/xml"
	"slices"
	"testing"
)

func TestThePlotDrawsMediansToScaleAndLeavesOutWhatWasNotRun(t *testing.T) {
	ran := func(name string, players float64) run {
		return run{Case: name, Figures: figures{playersACore: players, bytesDown: 1, residentMiB: 1}}
	}
	done := results{ran(peerCase, 1000), ran(udpCase, 2000), ran(udpCase, 4000), ran(udpCase, 3000), {Case: wsCase, Invalid: true}}
	picture, err := plot(done, "A <chip> & more")
	if err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Texts []string `xml:"text"`
		Rects []struct {
			Width string `xml:"width,attr"`
		} `xml:"rect"`
	}
	if err := xml.Unmarshal(picture, &svg); err != nil {
		t.Fatal(err)
	}
	// The longest run, of 4,000, spans the 380 pixels.
	if peer, own := svg.Rects[1].Width, svg.Rects[2].Width; peer != "95.0" || own != "285.0" {
		t.Errorf("the bars are %s and %s wide", peer, own)
	}
	if !slices.Contains(svg.Texts, "3000 (3.00×)") || !slices.Contains(svg.Texts, "A <chip> & more") || slices.Contains(svg.Texts, barLabels[wsCase]) {
		t.Errorf("it says %q", svg.Texts)
	}
	if _, err := plot(done[1:], ""); err == nil {
		t.Error("it drew ratios with no peer")
	}
}

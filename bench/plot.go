package main

import (
	"errors"
	"fmt"
	"html"
	"strings"
)

// The plot's layout, in pixels.
const (
	plotWidth, labelWidth, barWidth = 720, 220, 380
	barPitch, barHeight, titlePitch = 26, 16, 40
	plotMargin                      = 16
)

// A panel is one figure of some cases, as bars from zero. The first case is the peer.
type panel struct {
	title, figure string
	cases         []string
}

var (
	panels = []panel{
		{"Players a core: more is better", playersACore, []string{peerCase, udpCase, wsCase, tlsCase, scriptCase, quicCase, udpFloorCase, wsFloorCase}},
		{"Bytes down a player-second: fewer is better", bytesDown, []string{peerCase, udpCase, wsCase}},
		{"Memory, MiB: less is better", residentMiB, []string{peerCase, udpCase, wsCase, scriptCase}},
	}
	barLabels = map[string]string{
		peerCase: "Colyseus", udpCase: "Go game, UDP", wsCase: "Go game, WebSocket", tlsCase: "Go game, WebSocket with TLS",
		scriptCase: "TypeScript game, WebSocket", quicCase: "Go game, WebTransport",
		udpFloorCase: "No game, UDP", wsFloorCase: "No game, WebSocket",
	}
)

// plot draws the arena's medians beside the peer's as SVG, with a whisker from the least run to the most.
func plot(done results, caption string) ([]byte, error) {
	var body strings.Builder
	y := 0
	for _, p := range panels {
		peer := done.sample(source{peerCase, p.figure})
		if len(peer) == 0 {
			return nil, errors.New("there is no valid run of the peer to plot against; give --peer, and let --only match " + peerCase)
		}
		var longest float64
		for _, name := range p.cases {
			if s := done.sample(source{name, p.figure}); len(s) > 0 {
				longest = max(longest, s[len(s)-1])
			}
		}
		y += titlePitch
		fmt.Fprintf(&body, `<text x="%d" y="%d" font-weight="bold">%s</text>`+"\n", plotMargin, y-barHeight/2, p.title)
		for _, name := range p.cases {
			if s := done.sample(source{name, p.figure}); len(s) > 0 {
				body.WriteString(bar(name, s, peer.median(), barWidth/longest, y))
				y += barPitch
			}
		}
	}
	y += plotMargin
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#222">
<rect width="100%%" height="100%%" fill="#fff"/>
%s<text x="%d" y="%d" font-size="11" fill="#666">%s</text>
</svg>
`, plotWidth, y+plotMargin, &body, plotMargin, y, html.EscapeString(caption)), nil
}

func bar(name string, s sample, peer, scale float64, top int) string {
	colour := "#2f7ed8"
	switch name {
	case peerCase:
		colour = "#e08a2e"
	case udpFloorCase, wsFloorCase:
		colour = "#c4c9cf"
	}
	const gap, baseline = 8, 13
	least, most := labelWidth+s[0]*scale, labelWidth+s[len(s)-1]*scale
	return fmt.Sprintf(`<text x="%d" y="%d" text-anchor="end">%s</text>`, labelWidth-gap, top+baseline, barLabels[name]) +
		fmt.Sprintf(`<rect x="%d" y="%d" width="%.1f" height="%d" fill="%s"/>`, labelWidth, top, s.median()*scale, barHeight, colour) +
		fmt.Sprintf(`<path d="M%.1f %dH%.1f" stroke="#222"/>`, least, top+barHeight/2, most) +
		fmt.Sprintf(`<text x="%.1f" y="%d">%.0f (%.2f×)</text>`+"\n", most+gap, top+baseline, s.median(), s.median()/peer)
}

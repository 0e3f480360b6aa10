package main

import "fmt"

const (
	usualPlayers = 200
	morePlayers  = 1000
	manyPlayers  = 2000
	farLatencyMs = 50 // each way
)

// The arena's cases.
const (
	peerCase     = "colyseus"
	udpCase      = "arena-udp"
	wsCase       = "arena-ws"
	tlsCase      = "arena-tls"
	quicCase     = "arena-webtransport"
	scriptCase   = "bolts-ws"
	udpFloorCase = "floor-udp"
	wsFloorCase  = "floor-ws"
	udpFarCase   = "far-udp"
	wsFarCase    = "far-ws"
	moreCase     = "more-udp"
	manyCase     = "many-udp"
	allocsCase   = "allocations"
	sdkCase      = "sdk-size"
)

func arenaTable() table {
	beside := func(label, benchCase, figure string, decimals int, reach goal) row {
		return row{label: label, own: source{benchCase, figure}, decimals: decimals, peer: source{peerCase, figure}, reach: reach}
	}
	timesPeer := func(times float64) goal {
		return goal{text: fmt.Sprintf("at least %v×", times), atLeast: true, bound: times, times: source{peerCase, playersACore}}
	}
	asAtUsual := func(figure string) goal {
		return goal{text: "at most as at 200", bound: 1, times: source{udpCase, figure}}
	}
	halfOfPeer := goal{text: "at most 0.5×", bound: 0.5, times: source{peerCase, residentMiB}}
	return table{
		title: "Arena, at 200 players", peer: "Colyseus",
		cases: []benchCase{
			{name: peerCase, run: runPeer},
			{name: udpCase, run: enginePlay{transport: udp, players: usualPlayers}.run},
			{name: wsCase, run: enginePlay{transport: webSocket, players: usualPlayers}.run},
			{name: tlsCase, run: enginePlay{transport: webSocket, players: usualPlayers, secure: true}.run},
			{name: quicCase, run: enginePlay{transport: webTransport, players: usualPlayers}.run},
			{name: scriptCase, run: enginePlay{game: "bolts", transport: webSocket, players: usualPlayers}.run},
			{name: udpFloorCase, needs: udpCase, run: floorPlay{transport: udp, like: udpCase}.run},
			{name: wsFloorCase, needs: wsCase, run: floorPlay{transport: webSocket, like: wsCase}.run},
			{name: udpFarCase, run: enginePlay{transport: udp, players: usualPlayers, latencyMs: farLatencyMs}.run},
			{name: wsFarCase, run: enginePlay{transport: webSocket, players: usualPlayers, latencyMs: farLatencyMs}.run},
			{name: moreCase, run: enginePlay{transport: udp, players: morePlayers}.run},
			{name: manyCase, run: enginePlay{transport: udp, players: manyPlayers}.run},
			{name: allocsCase, exact: true, run: countAllocations},
			{name: sdkCase, exact: true, run: weighSDK},
		},
		rows: []row{
			beside("Players a core: Colyseus", peerCase, playersACore, 0, goal{}),
			beside("Players a core: UDP", udpCase, playersACore, 0, timesPeer(5)),
			beside("Players a core: WebSocket", wsCase, playersACore, 0, timesPeer(3)),
			beside("Players a core: WebSocket with TLS", tlsCase, playersACore, 0, goal{}),
			beside("Players a core: TypeScript game, WebSocket", scriptCase, playersACore, 0, timesPeer(1.5)),
			beside("Players a core: WebTransport", quicCase, playersACore, 0, timesPeer(0.5)),
			beside("Players a core: floor on UDP", udpFloorCase, playersACore, 0, goal{}),
			beside("Players a core: floor on WebSocket", wsFloorCase, playersACore, 0, goal{}),

			beside("Bytes down a player-second: Colyseus", peerCase, bytesDown, 0, goal{}),
			beside("Bytes down a player-second: UDP", udpCase, bytesDown, 0, atMost(3200)),
			beside("Bytes down a player-second: WebSocket", wsCase, bytesDown, 0, atMost(2400)),
			beside("Bytes down a player-second: WebSocket with TLS", tlsCase, bytesDown, 0, goal{}),
			beside("Bytes down a player-second: WebTransport", quicCase, bytesDown, 0, goal{}),
			{label: "Bytes down a player-second: UDP, 100 ms round trip", own: source{udpFarCase, bytesDown}},
			{label: "Bytes down a player-second: WebSocket, 100 ms round trip", own: source{wsFarCase, bytesDown}},
			beside("Bytes up a player-second: Colyseus", peerCase, bytesUp, 0, goal{}),
			beside("Bytes up a player-second: UDP", udpCase, bytesUp, 0, atMost(1300)),
			beside("Bytes up a player-second: WebSocket", wsCase, bytesUp, 0, atMost(600)),
			beside("Bytes up a player-second: WebSocket with TLS", tlsCase, bytesUp, 0, goal{}),
			beside("Bytes up a player-second: WebTransport", quicCase, bytesUp, 0, goal{}),
			{label: "Bytes up a player-second: UDP, 100 ms round trip", own: source{udpFarCase, bytesUp}},
			{label: "Bytes up a player-second: WebSocket, 100 ms round trip", own: source{wsFarCase, bytesUp}},

			beside("Memory, MiB: Colyseus", peerCase, residentMiB, 1, goal{}),
			beside("Memory, MiB: UDP", udpCase, residentMiB, 1, halfOfPeer),
			beside("Memory, MiB: WebSocket", wsCase, residentMiB, 1, halfOfPeer),
			beside("Memory, MiB: WebSocket with TLS", tlsCase, residentMiB, 1, goal{}),
			beside("Memory, MiB: WebTransport", quicCase, residentMiB, 1, goal{}),
			beside("Memory, MiB: TypeScript game, WebSocket", scriptCase, residentMiB, 1, goal{}),

			{label: "Tick lateness p99, ms: UDP", own: source{udpCase, lateMs}, decimals: 1},
			{label: "Tick lateness p99, ms: WebSocket", own: source{wsCase, lateMs}, decimals: 1},
			{label: "Tick lateness p99, ms: UDP, 1,000 players", own: source{moreCase, lateMs}, decimals: 1},
			{label: "Tick lateness p99, ms: UDP, 2,000 players", own: source{manyCase, lateMs}, decimals: 1},
			{label: "CPU a player-second, µs: UDP", own: source{udpCase, cpuAPlayer}},
			{label: "CPU a player-second, µs: UDP, 1,000 players", own: source{moreCase, cpuAPlayer}, reach: asAtUsual(cpuAPlayer)},
			{label: "CPU a player-second, µs: UDP, 2,000 players", own: source{manyCase, cpuAPlayer}, reach: asAtUsual(cpuAPlayer)},
			{label: "Memory a player, KiB: UDP", own: source{udpCase, kiBAPlayer}},
			{label: "Memory a player, KiB: UDP, 1,000 players", own: source{moreCase, kiBAPlayer}, reach: asAtUsual(kiBAPlayer)},
			{label: "Memory a player, KiB: UDP, 2,000 players", own: source{manyCase, kiBAPlayer}, reach: asAtUsual(kiBAPlayer)},

			{label: "Allocations in a steady tick", own: source{allocsCase, allocations}, decimals: 2, reach: atMost(0)},
			{label: "Browser SDK, minified and gzipped, kB", own: source{sdkCase, gzippedKB}, decimals: 1, reach: atMost(25)},
			{label: "And in a firstperson or vehicle room, kB more", own: source{sdkCase, laterKB}, decimals: 1},
			{label: "And in a room under rollback, kB more", own: source{sdkCase, rollbackKB}, decimals: 1},
		},
	}
}

package main

import (
	"fmt"

	"github.com/sametick/sametick/internal/workload/pellets"
)

// The big room's cases.
const (
	bigCase     = "big-room"
	tenfoldCase = "big-room-tenfold"
)

func bigRoomTable() table {
	against := func(label, benchCase, figure string, times float64, other, otherName string) row {
		of := source{other, figure}
		return row{label: label, own: source{benchCase, figure}, peer: of, reach: goal{text: fmt.Sprintf("at most %v× %s", times, otherName), bound: times, times: of}}
	}
	playing := func(game string) enginePlay {
		return enginePlay{program: bigRoomsProgram, game: game, transport: udp, players: pellets.Players}
	}
	return table{
		title: "One room of 200 players, on UDP", peer: "the other",
		cases: []benchCase{
			{name: bigCase, needs: udpCase, run: playing("pellets").run},
			{name: tenfoldCase, needs: bigCase, run: playing("tenfold").run},
		},
		rows: []row{
			against("CPU a player-second, µs: 5,000 pellets", bigCase, cpuAPlayer, 2, udpCase, "the arena"),
			against("Bytes down a player-second: 5,000 pellets", bigCase, bytesDown, 2, udpCase, "the arena"),
			against("Bytes up a player-second: 5,000 pellets", bigCase, bytesUp, 2, udpCase, "the arena"),
			against("CPU a player-second, µs: 50,000 pellets", tenfoldCase, cpuAPlayer, 1.1, bigCase, "5,000"),
			against("Bytes down a player-second: 50,000 pellets", tenfoldCase, bytesDown, 1.1, bigCase, "5,000"),
			{label: "Memory, MiB: 5,000 pellets", own: source{bigCase, residentMiB}, decimals: 1},
			{label: "Memory, MiB: 50,000 pellets", own: source{tenfoldCase, residentMiB}, decimals: 1},
		},
	}
}

version: "2"

run:
  tests: true
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign

  settings:
    misspell:
      mode: restricted

    nolintlint:
      require-explanation: true
      require-specific: true

    # Imports point one way: sim <- room <- internal/netcode <- server, client <- cli.
    # In lax mode the longest matching prefix decides. Tests may look upward, to drive a layer from outside.
    depguard:
      rules:
        sim:
          list-mode: lax
          files: ["${base-path}/sim/**", "!$test"]
          allow:
            - github.com/sametick/sametick/sim
            - github.com/sametick/sametick/internal/metered
            - github.com/sametick/sametick/internal/stride
            - github.com/sametick/sametick/internal/suggest
          deny:
            - { pkg: github.com/sametick/sametick, desc: sim is the bottom layer }
        room:
          list-mode: lax
          files: ["${base-path}/room/**", "${base-path}/internal/value/**", "!$test"]
          deny:
            - { pkg: github.com/sametick/sametick/internal/netcode, desc: netcode stands on room }
            - { pkg: github.com/sametick/sametick/internal/link, desc: a room knows no network }
            - { pkg: github.com/sametick/sametick/internal/seats, desc: a room knows no network }
            - { pkg: github.com/sametick/sametick/internal/transport, desc: a room knows no network }
        script:
          list-mode: lax
          files: ["${base-path}/script/**", "!${base-path}/script/bot/**", "!$test"]
          allow:
            - github.com/sametick/sametick/script
            - github.com/sametick/sametick/room
            - github.com/sametick/sametick/sim
            - github.com/sametick/sametick/sdk
            - github.com/sametick/sametick/internal/backstage
            - github.com/sametick/sametick/internal/field
            - github.com/sametick/sametick/internal/metered
            - github.com/sametick/sametick/internal/spatial
            - github.com/sametick/sametick/internal/stride
            - github.com/sametick/sametick/internal/suggest
            - github.com/sametick/sametick/internal/value
          deny:
            - { pkg: github.com/sametick/sametick, desc: script knows only room and sim }
            - { pkg: github.com/sametick/sametick/roomtest, desc: script knows only room and sim }
            - { pkg: github.com/sametick/sametick/script/bot, desc: bot stands on script and client }
        below-server-and-client:
          list-mode: lax
          files:
            - "${base-path}/behavior/**"
            - "${base-path}/room/**"
            - "${base-path}/internal/netcode/**"
            - "${base-path}/internal/seats/**"
            - "${base-path}/internal/link/**"
            - "${base-path}/internal/wire/**"
            - "${base-path}/internal/value/**"
            - "${base-path}/internal/transport/**"
            - "!$test"
          deny:
            - { pkg: github.com/sametick/sametick/server, desc: server stands on this package }
            - { pkg: github.com/sametick/sametick/client, desc: client stands on this package }
            - { pkg: github.com/sametick/sametick/roomtest, desc: roomtest stands on this package }
            - { pkg: github.com/sametick/sametick/cli, desc: cli is the top layer }
            - { pkg: github.com/sametick/sametick/examples, desc: the engine knows no particular game }
        server:
          list-mode: lax
          files: ["${base-path}/server/**", "!$test"]
          deny:
            - { pkg: github.com/sametick/sametick/client, desc: server and client meet only in netcode }
            - { pkg: github.com/sametick/sametick/cli, desc: cli is the top layer }
            - { pkg: github.com/sametick/sametick/examples, desc: the engine knows no particular game }
        client:
          list-mode: lax
          files: ["${base-path}/client/**", "!$test"]
          allow:
            - github.com/sametick/sametick/client
          deny:
            - { pkg: github.com/sametick/sametick/server, desc: server and client meet only in netcode }
            - { pkg: github.com/sametick/sametick/cli, desc: cli is the top layer }
            - { pkg: github.com/sametick/sametick/examples, desc: the engine knows no particular game }
        relay:
          list-mode: lax
          files: ["${base-path}/relay/**", "${base-path}/lobby/**", "!$test"]
          deny:
            - { pkg: github.com/sametick/sametick/server, desc: a peer and the server meet only in internal/lobbies }
            - { pkg: github.com/sametick/sametick/cli$, desc: cli is the top layer }
            - { pkg: github.com/sametick/sametick/examples, desc: the engine knows no particular game }
        no-game:
          list-mode: lax
          files:
            - "${base-path}/internal/link/**"
            - "${base-path}/internal/wire/**"
            - "${base-path}/internal/transport/**"
            - "!$test"
          deny:
            - { pkg: github.com/sametick/sametick/sim, desc: "link, wire and transport know no game" }
            - { pkg: github.com/sametick/sametick/room, desc: "link, wire and transport know no game" }
            - { pkg: github.com/sametick/sametick/internal/netcode, desc: "link, wire and transport know no game" }
        pure-cores:
          list-mode: lax
          files:
            - "${base-path}/sim/**"
            - "${base-path}/internal/spatial/**"
            - "${base-path}/behavior/**"
            - "${base-path}/room/**"
            - "${base-path}/internal/netcode/**"
            - "${base-path}/internal/seats/**"
            - "${base-path}/internal/link/**"
            - "${base-path}/internal/wire/**"
            - "${base-path}/internal/value/**"
            - "${base-path}/internal/field/**"
            - "${base-path}/internal/ring/**"
            - "${base-path}/internal/splice/**"
            - "${base-path}/internal/warm/**"
            - "${base-path}/internal/session/**"
            - "${base-path}/internal/lobbies/**"
            - "${base-path}/internal/match/**"
            - "${base-path}/internal/frames/**"
            - "!$test"
          allow:
            - net/netip
          deny:
            - { pkg: net, desc: a core owns no socket; take bytes and return bytes }
            - { pkg: os, desc: a core does no I/O }
            - { pkg: sync, desc: a core runs on its caller's goroutine }
            - { pkg: math/rand, desc: a core draws from a seeded stream that is part of its state }

    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          pkg: ^time$
          msg: a core owns no clock; take the time as an argument

  exclusions:
    presets:
      - std-error-handling
    rules:
      # The ban on clocks holds for the pure cores alone.
      - linters: [forbidigo]
        path-except: ^(sim|room|behavior|internal/(netcode|seats|link|wire|value|field|ring|splice|warm|session|lobbies|match|frames))/
      - linters: [forbidigo]
        path: _test\.go$

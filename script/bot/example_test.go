package bot_test

import (
	"fmt"
	"testing/fstest"

	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/script/bot"
)

func Example() {
	files := fstest.MapFS{"bot.ts": {Data: []byte(`
		export function bot(session, random) {
			session.input.moveX = random() * 2 - 1;
		}
	`)}}
	program, err := bot.Load(files, "bot.ts", script.Options{}, nil)
	if err != nil {
		panic(err)
	}
	// In a test, match.JoinBots(3, program.New) seats three of them.
	fmt.Println(program.Files())
	// Output: [bot.ts]
}

package check_test

import (
	"fmt"

	"github.com/sametick/sametick/script/check"
)

func Example() {
	p := check.Problem{Severity: check.Error, Code: "script-async", Message: "await is refused"}
	p.File, p.Line = "room.ts", 12
	fmt.Println(p)
	// Output: room.ts:12: await is refused
}

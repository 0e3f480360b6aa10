// Interface holds the code to the record of its public interface, in compat/interface.
// docs/compatibility.md says what that covers, and how to change it.
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	add, anew := flag.Bool("record", false, "record what was added, unless something broke"), flag.Bool("anew", false, "write the record anew, breaks included")
	flag.Parse()
	how := check
	if *anew {
		how = rewrite
	} else if *add {
		how = extend
	}
	found, leaks, err := derive(".", "scripts/interface/sdk.mjs")
	if err == nil {
		err = settle("compat/interface", found, leaks, how)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// derive reads the interface from a checkout. Leaks are public signatures that name a type which users cannot.
func derive(root, sdkScript string) (found record, leaks []string, err error) {
	code, err := load(root)
	if err != nil {
		return nil, nil, err
	}
	found = code.formats()
	found["go"], leaks = code.exported()
	found["commands"] = code.commands()
	if found["metrics"], err = metrics(); err != nil {
		return nil, nil, err
	}
	if found["fixtures"], err = fixtures(root); err != nil {
		return nil, nil, err
	}
	found["sdk"], err = sdk(sdkScript, root)
	return found, leaks, err
}

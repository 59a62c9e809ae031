// Fork does vcspec's work inside someone else's Go module: it writes the kit there, builds the two
// sides of a change, and says which of the changed statements ran. Only vcspec runs it.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// badInput ends with status 2, and any other error with 3, as in vcspec.
type badInput struct{ error }

func refuse(format string, args ...any) error { return badInput{fmt.Errorf(format, args...)} }

func main() {
	var from source
	flag.StringVar(&from.root, "source", "", "vcspec's conformance/go")
	flag.StringVar(&from.version, "version", "", "vcspec's")
	always := flag.Bool("always", false, "build even if nothing that the driver links has changed")
	flag.Parse()
	var answer any
	var err error
	switch folder := flag.Arg(1); flag.Arg(0) {
	case "write":
		answer, err = from.write(folder, flag.Arg(2))
	case "update":
		answer, err = from.update(folder)
	case "build":
		answer, err = buildSides(from, folder, flag.Arg(2), *always)
	case "coverage":
		answer, err = coverage(folder)
	}
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(answer)
	}
	if err != nil {
		fmt.Print(err)
		if errors.As(err, &badInput{}) {
			os.Exit(2)
		}
		os.Exit(3)
	}
}

// output runs a program in a folder. Go builds for this machine, and for that folder's module alone.
func output(folder string, env []string, command ...string) (string, error) {
	program := exec.Command(command[0], command[1:]...)
	var stderr bytes.Buffer
	program.Dir, program.Stderr = folder, &stderr
	program.Env = append(append(program.Environ(), "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "GOWORK=off"), env...)
	stdout, err := program.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", command[0], command[1], err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSuffix(string(stdout), "\n"), nil
}

// Command petlore runs every function in one process, and is the operator's tool.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"petlore/shared/observe"
)

// command is one word of the command line.
type command struct {
	name, args, summary string
	run                 func(ctx context.Context, c *call) error
}

var commands = []command{
	{"serve", "", "serve every function and the owner's page", serve},
	{"invoke", "FUNCTION", "run one function on one event", invoke},
	{"token", "OPENID", "print a token and a link to the page", token},
	{"import", "FILE...", "import cloud database exports, or Petlore's own", importFiles},
	{"eval", "recall|extract|triage FILE", "score a labelled file with the model and embedder that are set", evaluate},
	{"check", "", "try the settings, the model, WeChat and the tables", check},
	{"disable", "OPENID", "shut an owner out, or with --undo let them in again", disable},
	{"health", "", "print how healthy memory is, and why", health},
	{"usage", "", "print turns, tokens and failures by day, by purpose and for the heaviest owners", printUsage},
	{"quota", "OPENID [N|default]", "print or set one owner's daily limit of model calls", setQuota},
	{"feedback", "", "list the owners' ratings of replies", listFeedback},
	{"corrections", "", "print how often owners put right what was taken from chat, and export the shared cases", printCorrections},
	{"backup", "FILE", "write all the data to a file, or with - to standard output", backUp},
	{"restore", "FILE", "fill an empty folder or stack from a backup, or with - from standard input", restore},
	{"version", "", "print the version and the storage format", version},
}

// logLevel is raised by the commands whose made-up requests would bury their report.
var logLevel slog.LevelVar

func main() {
	slog.SetDefault(observe.NewLogger(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: &logLevel})))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "petlore:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	if len(args) == 0 || slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		usage(stdout)
		return nil
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] })
	if i < 0 {
		usage(stderr)
		return fmt.Errorf("there is no command %q", args[0])
	}
	return commands[i].run(ctx, newCall(commands[i], args[1:], stdout, stderr))
}

func usage(w io.Writer) {
	fmt.Fprintln(w, "Usage: petlore COMMAND [flags]   (petlore COMMAND -h lists them)")
	for _, c := range commands {
		fmt.Fprintf(w, "  %-36s %s\n", c.name+" "+c.args, c.summary)
	}
}

// Command bench measures Petlore beside mem0 and prints the figures as Markdown.
// Run it with `make bench`, which installs and builds what it starts. It needs
// Linux, and talks only to servers of its own on loopback.
package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"time"
)

// bench is what the sections of one run share.
type bench struct {
	tools   string // holds the Python environments and the binaries
	scratch string
	sets    []recallSet
	model   *modelServer
}

var sections = []struct {
	name string
	run  func(*bench, context.Context) error
}{
	{"recall", (*bench).recallLatency},
	{"quality", (*bench).recallQuality},
	{"tokens", (*bench).tokens},
	{"start", (*bench).startUp},
	{"memory", (*bench).peakMemory},
	{"growth", (*bench).growth},
	{"today", (*bench).todayGrowth},
	{"wide", (*bench).wide},
	{"wait", (*bench).wait},
	{"bill", (*bench).bill},
	{"page", (*bench).firstPaint},
}

func main() {
	tools := flag.String("tools", ".tools/bench", "the folder that make bench fills")
	profile := flag.String("cpuprofile", "", "write a CPU profile of this process to `file`")
	flag.Parse()
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})))
	if err := run(*tools, *profile, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run runs the named sections, or all of them.
func run(tools, profile string, names []string) (err error) {
	var known []string
	for _, s := range sections {
		known = append(known, s.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no section %q; there are %s", name, strings.Join(known, ", "))
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	b := &bench{tools: tools}
	if b.sets, err = readSets(); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "petlore-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	b.model = newModelServer(ctx, tools)
	defer b.model.close()
	if profile != "" {
		stop, err := startProfile(profile)
		if err != nil {
			return err
		}
		defer stop()
	}

	start := time.Now()
	fmt.Printf("%s, %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, s := range sections {
		if len(names) > 0 && !slices.Contains(names, s.name) {
			continue
		}
		if err := s.run(b, ctx); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	fmt.Printf("\nThe run took %s.\n", time.Since(start).Round(time.Second))
	return nil
}

func startProfile(path string) (stop func(), err error) {
	f, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return func() { pprof.StopCPUProfile(); f.Close() }, pprof.StartCPUProfile(f)
}

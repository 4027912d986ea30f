package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"petlore/shared/reading"
)

// mem0Task is the Task of rival.py.
type mem0Task struct {
	Folder       string                      `json:"folder"`
	ModelURL     string                      `json:"model_url"`
	Keywords     bool                        `json:"keywords,omitempty"`
	Facts        []string                    `json:"facts,omitempty"`
	Conversation []reading.TranscriptMessage `json:"conversation,omitempty"`
	Questions    []string                    `json:"questions,omitempty"`
	TopK         int                         `json:"top_k,omitempty"`
	Answer       bool                        `json:"answer,omitempty"`
}

// mem0Search is the Search of rival.py.
type mem0Search struct {
	Took  time.Duration `json:"nanoseconds"`
	Found []string      `json:"found"`
}

// mem0 does tasks in a new process. It returns the searches of each, and the
// time from the start of the process to its result.
func (b *bench) mem0(ctx context.Context, tasks ...mem0Task) (searches [][]mem0Search, took time.Duration, err error) {
	env := "mem0"
	for i := range tasks {
		if tasks[i].Keywords {
			env = "mem0-bm25"
		}
		tasks[i].Folder, tasks[i].ModelURL = filepath.Join(b.scratch, tasks[i].Folder), b.model.URL
	}
	input, _ := json.Marshal(tasks) // of our own plain types
	var log bytes.Buffer
	cmd := exec.CommandContext(ctx, filepath.Join(b.tools, env, "bin/python"), "cmd/bench/rival.py")
	cmd.Env = []string{"MEM0_TELEMETRY=False", "HF_HUB_OFFLINE=1", "HOME=" + b.scratch} // and none of the caller's keys
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &log
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, 0, err
	}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, 0, err
	}
	line, err := bufio.NewReader(out).ReadBytes('\n')
	took = time.Since(start)
	if err := errors.Join(cmd.Wait(), err); err != nil {
		return nil, 0, fmt.Errorf("rival.py: %w: %s", err, &log)
	}
	err = json.Unmarshal(line, &searches)
	return searches, took, err
}

// mem0With returns a task on the store of petOf(n), which it fills on first use.
func (b *bench) mem0With(ctx context.Context, n int) (mem0Task, error) {
	task := mem0Task{Folder: fmt.Sprint(n)}
	if made, _ := filepath.Glob(filepath.Join(b.scratch, task.Folder)); made != nil {
		return task, nil
	}
	_, _, err := b.mem0(ctx, mem0Task{Folder: task.Folder, Facts: b.petOf(n).contents()})
	return task, err
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"joinery/engine"
	"joinery/engine/sample"
	"joinery/llm"
)

const (
	trialQuestion = "Which country brought in the most revenue in 2024?"
	trialQuery    = "SELECT customers.country, revenue WHERE year = 2024 ORDER BY revenue DESC LIMIT 1"
)

// askTrialQuestion has a model answer one question about the sample shop, and says how well and how quickly it did.
func askTrialQuestion(ctx context.Context, model llm.Model) (string, error) {
	dir, err := os.MkdirTemp("", "joinery-doctor")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	shop, config := filepath.Join(dir, "shop"), filepath.Join(dir, "joinery.yaml")
	if err := errors.Join(sample.WriteShop(ctx, shop), os.WriteFile(config, nil, 0o600)); err != nil {
		return "", err
	}
	e, err := engine.Open(engine.Options{Sources: []string{shop}, Store: filepath.Join(dir, "store"), Config: config, Model: model})
	if err != nil {
		return "", err
	}
	defer func() { _ = e.Close() }()
	expected, err := e.Query(ctx, engine.QueryRequest{SQL: trialQuery})
	if err != nil {
		return "", err
	}
	started := time.Now()
	if err := e.Warm(ctx); err != nil {
		return "", err
	}
	reading := time.Since(started)
	answer, err := e.Ask(ctx, engine.Question{Text: trialQuestion, Return: engine.ReturnRows})
	if err != nil && answer.Error.Code != engine.CodeSQL {
		return "", err
	}
	verdict := "wrongly (try a larger model)"
	if rows := answer.Rows.Rows; len(rows) == 1 && slices.Contains(rows[0], expected.Rows.Rows[0][0]) {
		verdict = "rightly"
	}
	return fmt.Sprintf("a question about the sample shop was answered %s in %.1f s, after %.1f s to load the model and read the tables",
		verdict, answer.Usage.Seconds, reading.Seconds()), nil
}

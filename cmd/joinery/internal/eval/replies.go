package eval

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"joinery/llm"
)

// keptReplies answers a request that the same model has answered before from a
// folder, so that repairs and checks can be tried without running the model again.
type keptReplies struct {
	model llm.Model
	name  string
	dir   string
	// saved is the time that the replies read from the folder once took.
	saved time.Duration
}

type keptReply struct {
	Reply llm.Reply     `json:"reply"`
	Took  time.Duration `json:"took"`
}

func (k *keptReplies) Chat(ctx context.Context, request llm.Request) (llm.Reply, error) {
	if k.dir == "" {
		return k.model.Chat(ctx, request)
	}
	encoded, err := json.Marshal(request)
	if err != nil {
		return llm.Reply{}, err
	}
	path := filepath.Join(k.dir, fmt.Sprintf("%x.json", sha256.Sum256(append(encoded, k.name...))))
	var kept keptReply
	if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &kept) == nil {
		k.saved += kept.Took
		return kept.Reply, nil
	}
	started := time.Now()
	if kept.Reply, err = k.model.Chat(ctx, request); err != nil {
		return kept.Reply, err
	}
	kept.Took = time.Since(started)
	if encoded, err = json.Marshal(kept); err == nil {
		err = os.MkdirAll(k.dir, 0o700)
	}
	if err == nil {
		err = os.WriteFile(path, encoded, 0o600)
	}
	return kept.Reply, err
}

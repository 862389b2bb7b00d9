package workspace

import (
	"crypto/sha256"
	"fmt"
)

// DataStamp sums up the data as it was last read, without looking at it again. It is empty before the first reading.
func (w *Workspace) DataStamp() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.view == nil {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, w.view.Snapshot.Stamp, w.view.Snapshot.DiscoveredAt.UnixNano())))
}

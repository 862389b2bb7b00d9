package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// delayFirstCollection lets the heap grow to 64 MB before garbage is first collected. Nearly all that
// a command allocates while it loads a large graph stays in use, so earlier collections only cost time.
var delayFirstCollection = sync.OnceFunc(func() {
	if os.Getenv("GOGC") != "" {
		return
	}
	// The first collection is at 4 MB times this percentage. It finds the object below unreachable.
	usual := debug.SetGCPercent(1600)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
})

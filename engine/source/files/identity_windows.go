package files

import (
	"os"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Identity is the same for every path that leads to one file or folder, but for hard links. It is empty if there is none.
func Identity(path string) string {
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return strings.ToLower(RealPath(path))
}

// ChangeTime is when a file was last written or put in place. Unlike its modification time, copying does not set it back.
func ChangeTime(path string) time.Time {
	file, err := os.Open(path)
	if err != nil {
		return time.Time{}
	}
	defer func() { _ = file.Close() }()
	var basic struct { // FILE_BASIC_INFO
		_, _, _, changed windows.Filetime
		_                uint64
	}
	into := (*byte)(unsafe.Pointer(&basic))
	if windows.GetFileInformationByHandleEx(windows.Handle(file.Fd()), windows.FileBasicInfo, into, uint32(unsafe.Sizeof(basic))) != nil {
		return time.Time{}
	}
	return time.Unix(0, basic.changed.Nanoseconds())
}

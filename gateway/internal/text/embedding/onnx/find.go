package onnx

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Find gives the library's file, or "". Place is that file, its folder, or "" for the system's folders.
// The system's loader cannot be asked, since Debian installs the file only under a name with its version.
func Find(place string) string {
	folders := []string{place}
	if place == "" {
		folders = systemFolders()
	} else if info, err := os.Stat(place); err == nil && !info.IsDir() {
		return absolute(place)
	}
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // most of the folders do not exist
		for _, entry := range slices.Backward(entries) {
			if isLibrary(entry.Name()) {
				return absolute(filepath.Join(folder, entry.Name()))
			}
		}
	}
	return ""
}

// absolute keeps the loader from searching for a bare name.
func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}

func isLibrary(name string) bool {
	return name == "onnxruntime.dll" || strings.HasPrefix(name, "libonnxruntime.so") ||
		strings.HasPrefix(name, "libonnxruntime.") && strings.HasSuffix(name, ".dylib")
}

func systemFolders() []string {
	switch runtime.GOOS {
	case "windows": // the copy in System32 is Windows' own, and often too old
		program, _ := os.Executable()
		return []string{filepath.Dir(program)}
	case "darwin":
		return []string{"/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib"}
	}
	machine := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH]
	folders := slices.DeleteFunc(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), func(folder string) bool { return !filepath.IsAbs(folder) })
	return append(folders, "/usr/local/lib", "/usr/lib/"+machine+"-linux-gnu", "/usr/lib64", "/usr/lib", "/home/linuxbrew/.linuxbrew/lib")
}

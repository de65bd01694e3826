// Package version names this build.
package version

// Number is the release. The build scripts stamp it with -ldflags -X.
var Number = "dev"

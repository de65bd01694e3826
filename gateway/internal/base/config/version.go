package config

// Version is the release. The build scripts stamp it with -ldflags -X.
var Version = "dev"

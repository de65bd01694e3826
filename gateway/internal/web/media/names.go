package media

import (
	"path"
	"strings"
)

// source starts the type of source code; its language follows.
const source = "text/x-"

// byName gives the text type that a file name suggests, or "". Endings of
// server scripts, such as .php, say nothing of what the script sent.
func byName(name string) string {
	name = strings.ToLower(name)
	if name == "makefile" || name == "dockerfile" {
		return source + name
	}
	switch ending := strings.TrimPrefix(path.Ext(name), "."); ending {
	case "txt", "rst", "adoc", "log":
		return Plain
	case "md", "markdown", "mdx", "rmd", "qmd":
		return Markdown
	case "csv":
		return CSV
	case "tsv", "tab":
		return TSV
	case "json", "ipynb", "geojson", "jsonl", "ndjson":
		return JSON
	case "xml", "xsd", "xsl", "svg":
		return XML
	case "htm", "html", "xhtml":
		return HTML
	case "c", "cpp", "css", "dart", "diff", "go", "graphql", "ini", "java", "jsx", "lua", "nix", "proto", "r",
		"scala", "scss", "sql", "svelte", "swift", "toml", "tsx", "vue", "yaml", "zig", "cmake", "tex", "bib":
		return source + ending
	default:
		if language := languages[ending]; language != "" {
			return source + language
		}
	}
	return ""
}

var languages = map[string]string{
	"bash": "bash", "cc": "cpp", "cjs": "javascript", "clj": "clojure", "cs": "csharp", "cu": "cuda",
	"erl": "erlang", "ex": "elixir", "exs": "elixir", "f90": "fortran", "h": "c", "hpp": "cpp", "hs": "haskell",
	"jl": "julia", "js": "javascript", "kt": "kotlin", "mjs": "javascript", "mk": "makefile", "ml": "ocaml",
	"patch": "diff", "pm": "perl", "ps1": "powershell", "py": "python", "pyi": "python", "rb": "ruby",
	"rs": "rust", "sh": "bash", "tf": "hcl", "ts": "typescript", "yml": "yaml", "zsh": "bash",
}

// byLabel gives the one name that we use for a text type with several, or ""
// for a type that says no more than "some text" or "some file".
func byLabel(label string) string {
	_, subtype, _ := strings.Cut(label, "/")
	if _, syntax, ok := strings.Cut(subtype, "+"); ok {
		subtype = syntax
	}
	subtype = strings.TrimPrefix(subtype, "x-")
	switch subtype {
	case "comma-separated-values":
		return CSV
	case "tab-separated-values":
		return TSV
	case "javascript", "ecmascript":
		return source + "javascript"
	case "shellscript":
		return source + "bash"
	case "python", "perl", "php", "ruby", "rust", "typescript":
		return source + subtype
	case "html":
		return ""
	}
	return byName("." + subtype)
}

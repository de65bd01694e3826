// Package upstream holds the result type that SearXNG and the hosted providers share.
// Their clients are the packages below this one.
package upstream

// Result is a search result of any kind, with all of its text cleaned.
type Result struct {
	Title   string   `json:"title"`
	URL     string   `json:"url"`
	Snippet string   `json:"snippet"` // a paper's abstract
	Score   float64  `json:"score"`
	Engines []string `json:"engines"`
	// Category is the first category of the engine. Template is SearXNG's name
	// for the kind of result, such as "images.html".
	Category string `json:"category,omitempty"`
	Template string `json:"template,omitempty"`
	// Published is 2006-01-02, or RFC 3339 when the time of day is known.
	Published string `json:"published,omitempty"`
	Author    string `json:"author,omitempty"`
	Source    string `json:"source,omitempty"`
	Metadata  string `json:"metadata,omitempty"` // the engine's own prose, often with a relative date
	Thumbnail string `json:"thumbnail,omitempty"`

	ImageURL   string `json:"image_url,omitempty"`
	Resolution string `json:"resolution,omitempty"` // 1920x1080
	Format     string `json:"format,omitempty"`
	Size       string `json:"size,omitempty"`

	Length   string `json:"length,omitempty"` // 1:02:03
	Views    string `json:"views,omitempty"`
	EmbedURL string `json:"embed_url,omitempty"`
	AudioURL string `json:"audio_url,omitempty"`

	Authors   []string `json:"authors,omitempty"`
	Journal   string   `json:"journal,omitempty"`
	Publisher string   `json:"publisher,omitempty"`
	Volume    string   `json:"volume,omitempty"`
	Pages     string   `json:"pages,omitempty"`
	DOI       string   `json:"doi,omitempty"`
	PDFURL    string   `json:"pdf_url,omitempty"`
	Comments  string   `json:"comments,omitempty"`
	Tags      []string `json:"tags,omitempty"`

	Filename string `json:"filename,omitempty"`
	FileURL  string `json:"file_url,omitempty"`
	Magnet   string `json:"magnet,omitempty"`
	Seeders  string `json:"seeders,omitempty"`
	Leechers string `json:"leechers,omitempty"`

	Latitude  *float64 `json:"latitude,omitempty"`
	Longitude *float64 `json:"longitude,omitempty"`
	Address   string   `json:"address,omitempty"`

	Package    string `json:"package,omitempty"`
	Version    string `json:"version,omitempty"`
	License    string `json:"license,omitempty"`
	Popularity string `json:"popularity,omitempty"`
	Homepage   string `json:"homepage,omitempty"`
	Repository string `json:"repository,omitempty"`
	Code       string `json:"code,omitempty"` // numbered lines

	// Attributes are a place's details or a database's row.
	Attributes []Attribute `json:"attributes,omitempty"`
}

// Attribute is a labelled fact.
type Attribute struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

package content

// stringOverhead stands for the headers of the few strings in a link or an anchor.
const stringOverhead = 96

// Size is about how many bytes the document holds.
func (d *Document) Size() int {
	size := len(d.Markdown) + len(d.LeftOut) + len(d.Title) + len(d.Description) + len(d.Canonical) + stringOverhead
	if d.Image != nil {
		size += len(d.Image.Data)
	}
	for _, picture := range d.Pictures {
		size += len(picture.Data) + stringOverhead
	}
	for fragment, anchor := range d.Anchors {
		size += len(fragment) + len(anchor.Heading) + len(anchor.Term) + stringOverhead
	}
	return size
}

// SizeOfLinks is like Document.Size.
func SizeOfLinks(links []Link) (size int) {
	for _, link := range links {
		size += len(link.URL) + len(link.Text) + stringOverhead
	}
	return size
}

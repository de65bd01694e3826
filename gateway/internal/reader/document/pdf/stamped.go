package pdf

import "slices"

// stampedScans lists the pages that are a picture of a sheet with a few typed words at its edge, such as a library's stamp.
func stampedScans(pages []page) (numbers []int) {
	for i, p := range pages {
		if p.pictured && len(p.lines) > 0 && isStampedScan(p) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

func isStampedScan(p page) bool {
	const sheetShare, edgeShare = 0.85, 0.12 // of the page's height
	height := p.lines[0].depth + p.lines[0].rise
	isInside := func(l line) bool { return min(l.depth, l.rise) > edgeShare*height }
	isSheet := func(s shape) bool {
		return s.kind == imageShape && s.bottom-s.top > sheetShare*height && s.right-s.left > height/2
	}
	return slices.ContainsFunc(p.shapes, isSheet) && !slices.ContainsFunc(p.lines, isInside)
}

package ocr

import "image"

// whitenPaper makes the commonest light grey, with its grain, white. Tesseract takes grain for points and commas.
func whitenPaper(picture *image.Gray) {
	var counts [256]int
	for _, level := range picture.Pix {
		counts[level]++
	}
	paper := 255
	for level := 128; level < 255; level++ {
		if counts[level] > counts[paper] {
			paper = level
		}
	}
	// The grain reaches about twice as far below the paper's level as where its count has fallen to an eighth.
	edge := paper
	for edge > paper-maxGrain && counts[edge-1] > counts[paper]/8 {
		edge--
	}
	white := paper - 2*(paper-edge)
	for i, level := range picture.Pix {
		picture.Pix[i] = uint8(min(int(level)*255/white, 255))
	}
}

// maxGrain, in levels of grey, keeps a photograph or a shaded page from being taken for grain.
const maxGrain = 20

func turnedClockwise(picture *image.Gray) *image.Gray {
	size := picture.Rect.Size()
	turned := image.NewGray(image.Rect(0, 0, size.Y, size.X))
	for y := range size.Y {
		for x := range size.X {
			turned.SetGray(size.Y-1-y, x, picture.GrayAt(x, y))
		}
	}
	return turned
}

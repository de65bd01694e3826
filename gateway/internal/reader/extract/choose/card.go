package choose

// completeGroups keeps every post of a thread and every card of a listing if most
// are kept. A short page gives too little to tell its kind by.
func (s selection) completeGroups() {
	if s.Boxes[0].Length > maxShort && s.kinds[Forum]+s.kinds[Listing]+s.kinds[Documentation] < 0.5 {
		return
	}
	kept := sized(s.entries, len(s.groups))
	for i := range s.Blocks {
		if s.keep[i] {
			kept[s.Blocks[i].Group] += s.Blocks[i].Length
		}
	}
	for i := range s.Blocks {
		b := &s.Blocks[i]
		if 2*kept[b.Group] > s.groups[b.Group].words && s.chance[i] >= slight {
			s.keep[i] = true
		}
	}
}

// keepCardTitles keeps the title and price of each card that has something kept, and a product's price.
func (s selection) keepCardTitles() {
	const maxCard, reach = 12, 3 // blocks
	kept := s.keptWords()
	for i := range s.Boxes {
		card := &s.Boxes[i]
		if card.alike < 3 || kept[i] == 0 || card.End-card.First > maxCard || card.pictures == 0 {
			continue
		}
		for j := card.First; j < min(card.End, card.First+reach); j++ {
			if b := &s.Blocks[j]; b.role >= roleH6 || b.linked == b.Length && b.Length > 1 && b.copies < 3 {
				s.keep[j] = true
				break
			}
		}
		s.keepPrice(int(card.First), int(card.End))
	}
	if s.kinds[Product] > 0.5 && s.headline >= 0 {
		s.keepPrice(s.headline, min(len(s.Blocks), s.headline+maxCard))
	}
	if s.topic.isProduct {
		s.keepDescription()
	}
}

// keepDescription keeps the text that a product's page declares as its description, which a shop may put in a dialog.
func (s selection) keepDescription() {
	for i := range s.Blocks {
		// Only long words count as described, and they are about half of any text.
		if b := &s.Blocks[i]; b.prose > 0 && b.earlier == 0 && 5*b.described >= 2*b.Length {
			s.keep[i] = true
		}
	}
}

// keepPrice keeps the first price among some blocks.
func (s selection) keepPrice(first, end int) {
	for i := first; i < end; i++ {
		if b := &s.Blocks[i]; b.prices > 0 && b.numbers > 0 && b.Length < minProse {
			s.keep[i] = true
			return
		}
	}
}

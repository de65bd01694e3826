package passage

import "context"

// Example is a unit as the trainer sees it, with its bounds in bytes.
type Example struct {
	Start, End int
	Features   Features
}

// Examples describes the units of a source among which Select would choose, and the signs by which it would judge the whole.
func (r Ranker) Examples(ctx context.Context, source Source, q Question) (examples []Example, signs Signs, err error) {
	err = r.judgeAll(ctx, []Source{source}, q, func(j *judging) {
		for _, s := range j.surveys {
			signs = j.verdicts[0].signs
			for i, u := range s.units {
				if e := (Example{Start: int(u.start), End: int(u.end)}); s.describe(i, &e.Features) {
					examples = append(examples, e)
				}
			}
		}
	})
	return examples, signs, err
}

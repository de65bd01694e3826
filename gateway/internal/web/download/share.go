package download

import "porthole/internal/base/budget"

// ShareBody keeps Body counted after Close, until the grant is released.
func (r *Response) ShareBody() *budget.Grant {
	r.buffer.Share()
	return r.buffer
}

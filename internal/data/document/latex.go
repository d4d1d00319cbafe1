package document

import "errors"

func (b *builder) latex() { b.err = errors.New("LaTeX cannot be read yet") }

func (b *builder) notebook() { b.err = errors.New("notebooks cannot be read yet") }

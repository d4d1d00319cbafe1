package document

func (b *builder) notebook() {}

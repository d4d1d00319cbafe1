package unwrap

// PDFAuthor labels the part that holds the author of a PDF, or of a comment in it.
const PDFAuthor = "PDF author field"

# The pages that differ in the later harvest. All others are intact.

# A new first section: every block has moved.
larch-compaction:
  prepend: {heading: Note, text: This page describes version 3. Earlier versions compact only when the server starts.}
# One figure is corrected: that block has changed, and the blocks after it have moved.
queue-compare:
  replace: ["9,000 jobs", "12,000 jobs"]
# A word of the same length: that block has changed, and the others are intact.
metro-open:
  replace: [起步价两元, 起步价三元]
# The page is gone: its blocks are unreachable.
tide-trip:
  gone: true

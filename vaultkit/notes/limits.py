"""The parser's limits. Below them, time and memory are linear in the size of a note."""

MAX_NOTE_BYTES = 16 * 2**20  # enforced by whoever reads the file

# At four bytes a character this still fits in 256 KiB, so the head of a file decides its marking.
MAX_FRONTMATTER_CHARS = 64_000
MAX_FRONTMATTER_DEPTH = 64
MAX_ALIAS_CHARS = 256_000  # all that YAML aliases (`*name`) repeat, together

MAX_NESTING = 100  # a quote counts one, a list two
MAX_HEADING_CHARS = 500  # of a heading that is repeated as a title or in each of its passages
MAX_NAME_CHARS = 4_096  # longer than any path; Unicode normalisation is quadratic in a run of accents
MAX_PASSAGE_CHARS = 1_200

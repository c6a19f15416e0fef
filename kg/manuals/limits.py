"""How large a manual may be. docs/manuals.md states each limit."""

MAX_FILES = 50_000  # pages in one manual
MAX_ENTRIES = 500_000  # files of any kind under its folder
MAX_TEXT_BYTES = 20_000_000  # one file of markup or plain text, or a Word file's text
MAX_DOCUMENT_BYTES = 200_000_000  # one PDF or Word file
MAX_PDF_PAGES = 10_000
MAX_PICTURE_BYTES = 20_000_000
MAX_TABLE_COLUMNS = 50
MAX_NESTING = 20  # directives within directives

"""The largest inputs that Glint accepts. docs/files.md states them for users."""

MB = 1000**2
GB = 1000**3

MAX_PIXELS = 100_000_000
MAX_IMAGE_BYTES = 1 * GB
# PNG chunks, or TIFF pages, strips or tiles: each costs time, however small it is.
MAX_IMAGE_PARTS = 500_000
MAX_JPEG_SCANS = 200  # Each is a pass over the whole picture; encoders write about ten.

MAX_TABLE_BYTES = 200 * MB
MAX_WORKBOOK_BYTES = 100 * MB  # of xlsx, once unpacked
MAX_WORKBOOK_EXPANSION = 100
MAX_TABLE_ROWS = 2_000_000
MAX_ROW_CHARACTERS = 1_000_000
MAX_TABLE_CELLS = 30_000_000

# These hold for an archive together with the archives inside it.
MAX_ARCHIVE_BYTES = 100 * GB
MAX_ARCHIVE_MEMBERS = 1_000_000
MAX_ARCHIVE_INDEX_BYTES = 300 * MB
MAX_ARCHIVE_NESTING = 3
MAX_FOLDER_DEPTH = 40
# Unpacked bytes per packed byte. A small archive may always unpack to the allowance.
MAX_ARCHIVE_EXPANSION = 200
ARCHIVE_ALLOWANCE_BYTES = 250 * MB

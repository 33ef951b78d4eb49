"""The instructor's views of a whole class's records: sheets, pages and the summary."""

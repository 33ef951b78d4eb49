"""Views of one result record, as a student reads them. They decide no marks."""

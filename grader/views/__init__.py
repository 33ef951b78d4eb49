"""Views of result records. They decide no marks."""

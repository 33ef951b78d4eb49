"""Lists and reads untrusted folders, zips and tars."""

"""The browser edition: the Python that runs in the tab, and the page around it."""

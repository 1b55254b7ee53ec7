"""The book on screen: the pane that holds a page, and the screen of the whole book."""

"""Everything that a seat can ask the table to do. Panes and typed lines both end up here."""

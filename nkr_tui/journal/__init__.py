"""Reading the log: wording, search, figures and exports."""
